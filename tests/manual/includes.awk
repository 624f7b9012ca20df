# Reads the architecture page, and then a list of files. Prints each way in which they disagree.

function fault(text) {
    print text
    failed = 1
}

function parent(path) {
    sub(/[^\/]*\/?$/, "", path)
    return path
}

# The nearest folder with a row that holds this path, or "".
function row_of(path) {
    while (path != "" && !(path in rank)) path = parent(path)
    return path
}

function without_dots(path,    steps, count, i, plain) {
    count = split(path, steps, "/")
    for (i = 1; i <= count; i++)
        if (steps[i] == "..") plain = parent(plain)
        else if (steps[i] != ".") plain = plain steps[i] (i < count ? "/" : "")
    return plain
}

function read_row(    cells, words, count, i, row) {
    split($0, cells, "|")
    split(cells[2], words, "`")
    row = words[2]
    rows[rank[row] = ++row_count] = row
    has_rows_within[parent(row)] = 1
    count = split(cells[4], words, "`")
    for (i = 2; i < count; i += 2) {
        grantee[++grant_count] = row
        granted[grant_count] = words[i]
    }
}

# The file that an #include means, or "" for a public or a system header.
function resolve(file, name, is_quoted,    path, i) {
    path = without_dots(parent(file) name)
    if (is_quoted && (path in exists || name ~ /^\.\./)) return path ~ /^include\// ? "" : path
    if ((path = without_dots(row_of(file) name)) in exists && file !~ /^src\//) return path
    if ((path = without_dots("src/" name)) in exists) return path
    for (i = 1; is_quoted && i <= row_count; i++)
        if (rows[i] !~ /^src\// && (rows[i] name) in exists) return rows[i] name
    return ""
}

function is_granted(row, header,    i) {
    for (i = 1; i <= grant_count; i++)
        if (grantee[i] == row && index(header, granted[i]) == 1 && row_of(granted[i]) == row_of(header))
            return is_used[i] = 1
    return 0
}

function check_file(file,    row, line, number, header) {
    row = row_of(file)
    if (row == "" || (row != parent(file) && row in has_rows_within)) {
        if (!is_missing[parent(file)]++) fault(parent(file) " has no row in the table")
        return
    }
    has_files[row] = 1
    while ((getline line <file) > 0) {
        number++
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*/, "", line) || !match(line, /^[<"][^>"]*/)) continue
        header = resolve(file, substr(line, 2, RLENGTH - 1), line ~ /^"/)
        if (header != "" && row_of(header) != row && !is_granted(row, header))
            fault(file ":" number ": " row " may not include " header)
    }
    close(file)
}

function check_table(    i, row) {
    for (i = 1; i <= row_count; i++)
        if (!(rows[i] in has_files)) fault(rows[i] " has a row, but no files")
    for (i = 1; i <= grant_count; i++) {
        row = row_of(granted[i])
        if (row != "" && rank[row] >= rank[grantee[i]]) fault(grantee[i] " names " granted[i] ", which is not above it")
        else if (!is_used[i]) fault(grantee[i] " names " granted[i] ", but includes nothing there")
    }
}

NR == FNR {
    if ($0 == "| Folder | Job | May include |") in_table = 1
    else if ($0 == "") in_table = 0
    else if (in_table && /^\| `/) read_row()
    next
}

# The two files that build the library lie in src/ itself.
!/^src\/[^\/]*(\.cmake|CMakeLists\.txt)$/ {
    files[++file_count] = $0
    exists[$0] = 1
}

END {
    for (i = 1; i <= grant_count; i++)
        if (granted[i] !~ /^src\// && !(granted[i] in rank)) granted[i] = "src/" granted[i]
    for (i = 1; i <= file_count; i++) check_file(files[i])
    check_table()
    exit failed
}
