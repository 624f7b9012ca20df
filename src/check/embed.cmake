embed(inspector ../model/findings.h device/zones.h)
embed(ptx_checks ptx/checks.ptx)
