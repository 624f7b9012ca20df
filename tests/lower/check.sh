#!/bin/sh
# check.sh GANTRY LLVM_TOOLS CONVENTION FILE [PLUGIN] lowers the file with its word KERNEL replaced by CONVENTION_kernel.
# FileCheck takes the lines marked CHECK, and SPIR or ARRAY by the target's form of scratch.
set -eu
gantry=$1 tools=$2 convention=$3 file=$4 plugin=${5-}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

form=ARRAY
[ "$convention" != spir ] || form=SPIR
sed "s/ KERNEL / ${convention}_kernel /" "$file" >in.ll
"$gantry" lower in.ll -o once.ll
"$tools/FileCheck" "$file" --input-file once.ll --check-prefixes "CHECK,$form" --allow-unused-prefixes \
    --implicit-check-not '@__sycl_dynamicLocalMemoryPlaceholder(' --implicit-check-not '@__gantry_scratch_'

# Lowering again changes nothing. Reading IR reorders the comments that list a block's predecessors.
"$gantry" lower once.ll -o twice.ll
diff -I '; preds =' once.ll twice.ll

# Bitcode and the plugin give the same. They pass through opt, which adds a data layout.
"$tools/opt" -S <once.ll >expected.ll
"$gantry" lower in.ll -o once.bc
"$gantry" lower once.bc -o twice.bc
"$tools/opt" -S <twice.bc | diff -I '; preds =' expected.ll -
[ -n "$plugin" ] || exit 0
"$tools/opt" -S -load-pass-plugin "$plugin" -passes gantry-lower in.ll | diff -I '; preds =' -I ModuleID expected.ll -
