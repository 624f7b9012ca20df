# Reads CTest's output, then its log, for scripts/run-tests.

FILENAME == ARGV[1] {
    if (/^[0-9]+% tests passed/) {
        ended = 1
        total = $NF
    }
    if (ended && /^\t *[0-9]+ - /) {
        if ($4 == "(Skipped)") {
            is_skipped[$3] = 1
            skipped++
        } else if (++failed <= 10) {
            failures = failures " " $3
        }
    }
    next
}

/^[0-9]+\/[0-9]+ Test: / { test = $3 }

sub(/^skipped: /, "") {
    name = ""
    if (/^[A-Za-z0-9_.]+: /) {
        name = " " substr($0, 1, index($0, ":") - 1)
        $0 = substr($0, length(name) + 2)
    }
    key = test ": " $0
    if (!(key in cases)) {
        order[++count] = key
        if (test in is_skipped) tests_for[$0]++
        if (/^needs / && !uninstalled++) first_uninstalled = key
    }
    cases[key] = cases[key] name
    if (!(test in is_skipped)) skipped_cases++
}

function list_wrapped(text,    words, length_in_words, line, i) {
    length_in_words = split(text, words, " ")
    for (i = 1; i <= length_in_words; i++) {
        line = line " " words[i]
        if (i == length_in_words || length(line " " words[i + 1]) > 110) {
            print "   " line >list
            line = ""
        }
    }
}

function print_commonest_reason(    reason, best) {
    for (reason in tests_for)
        if (best == "" || tests_for[reason] > tests_for[best]) best = reason
    if (best == "") return
    printf "  %d skipped: %s\n", tests_for[best], (length(best) > 100 ? substr(best, 1, 97) "..." : best)
    delete tests_for[best]
}

END {
    for (i = 1; i <= count; i++) {
        print order[i] >list
        list_wrapped(cases[order[i]])
    }
    printf "%d tests in %d s: %d passed, %d failed, %d skipped.\n", total, seconds, total - failed - skipped, failed, skipped
    for (i = 0; i < 3; i++) print_commonest_reason()
    if (count) printf "%s gives the reason for each skip, and for %d cases that other tests left out.\n", list, skipped_cases
    if (uninstalled) print "scripts/install-packages provides what " uninstalled " of them need."
    if (uninstalled && forbid) print "FAILED: this build forbids such skips, as in " first_uninstalled
    if (failed) print "FAILED:" failures (failed > 10 ? " ..." : "")
    exit (uninstalled && forbid)
}
