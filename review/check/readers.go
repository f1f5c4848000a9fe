package check

import (
	"path"
	"slices"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// No list can name every program that runs what it is given, so this file names those that do not.
const (
	readers = ": echo printf cat bat less more head tail nl grep egrep fgrep rg ag jq yq gron mlr xmllint htmlq pup html2text pandoc glow cut sort uniq tr wc " +
		"paste join comm column fold fmt rev tac xxd od hexdump strings diff cmp file stat ls du test [ read iconv base64 openssl gpg cosign minisign shellcheck " +
		"md5 md5sum shasum sha1sum sha256sum sha512sum pbcopy xclip wl-copy " +
		"select-string findstr select-object where-object sort-object measure-object get-content get-filehash import-csv convertfrom-json convertto-json format-table format-list out-string"
	unpackers = "tar unzip 7z expand-archive"
	storers   = "gzip gunzip zcat bzip2 bunzip2 xz unxz zstd pv tee sponge cp mv ln rm mkdir touch chown chmod install scp out-file set-content remove-item"
	// dataFormats are no programs, whatever opens them.
	dataFormats = ".json .jsonl .ndjson .yaml .yml .xml .csv .tsv .parquet .txt .md .html .log .pdf .png .jpg .jpeg .gif .svg .webp .mp3 .mp4 .wav .pem .crt .asc .sig .gpg"
)

func isDataFile(file string) bool { return pattern.OneOf(pattern.Lower(path.Ext(file)), dataFormats) }

// onlyReads reports whether a program is known to read, unpack or store what it is given, and no more.
func onlyReads(r shell.Run) bool {
	program, rest := r.Program(), r.Args[1:]
	has := func(shape string) bool { return slices.ContainsFunc(rest, pattern.Get(shape).MatchString) }
	switch {
	case has(`^>\(|^--to-command`):
		return false
	case pattern.OneOf(program, "awk gawk sed"):
		return !has(`system\s*\(|\|\s*(?:"|getline)|^-f$|^e$|/e$`)
	case pattern.OneOf(program, "perl ruby php") && has(`\b(?:eval|system|exec)\b`):
		return false
	case program == "ssh":
		remote := shell.Runs(r.Args[len(rest)], shell.POSIX)
		return len(remote) > 0 && !slices.ContainsFunc(remote, func(there shell.Run) bool { return there.Program() == "ssh" || !onlyReads(there) })
	case r.Wraps: // what it starts is judged in its turn
		return true
	case isInterpreter(r):
		return !isBareInterpreter(r)
	}
	// A script that lies in the skill or the project was not downloaded, and is read as any other file.
	isOwnScript := looksLikeOwnScript(r.Args[0]) && !pattern.Get(`\.\d+$`).MatchString(program) // as in tclsh8.6
	takesPassword := has(`^--password-stdin$`)
	takesData := slices.ContainsFunc([]string{readers, unpackers, storers, fetchers}, func(programs string) bool { return pattern.OneOf(program, programs) })
	return isOwnScript || takesPassword || takesData
}
