#!/bin/sh
# heat.sh MPIRUN HEAT RANKS SIDE STEPS checks that so many ranks give one rank's result, bit for bit, and that only one
# of them compiles the kernel when the cache is cold.
set -eu
mpirun=$1 heat=$2 ranks=$3
shift 3
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export GANTRY_CACHE_DIR="$work/cache"
# Open MPI: this node and its shared memory alone, whoever the user is and however few the processors are.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_plm_rsh_agent=

"$mpirun" -n "$ranks" "$heat" "$@" "$work/many" >"$work/log" || { cat "$work/log" && exit 1; }
cat "$work/log"
[ "$(grep -c 'kernel compiled' "$work/log")" -eq 1 ]
[ "$(grep -c 'kernel from the cache' "$work/log")" -eq $((ranks - 1)) ]
"$mpirun" -n 1 "$heat" "$@" "$work/one"
cmp "$work/one" "$work/many"
echo "$ranks ranks give one rank's $(wc -c <"$work/one") bytes"
