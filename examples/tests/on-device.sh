#!/bin/sh
# on-device.sh GANTRY DEVICE COMMAND... runs the command on that device. An absent GPU skips; a broken one fails.
gantry=$1
export GANTRY_DEVICE="$2"
shift 2

if [ "$GANTRY_DEVICE" != cpu ]; then
    complaint=$("$gantry" plan --registers 32 --device "$GANTRY_DEVICE" 2>&1 >/dev/null)
    case $complaint in
    "gantry: device_not_found: "*)
        echo "skipped: ${complaint#gantry: device_not_found: }"
        exit 77
        ;;
    esac
fi
exec "$@"
