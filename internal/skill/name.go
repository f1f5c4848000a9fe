package skill

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosimple/unidecode"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// ValidName reports whether name is ASCII kebab case that every system can use as a folder.
func ValidName(name string) bool { return NameFault(name) == nil }

// NameFault says what is wrong with a name, in words that follow it, or is nil.
func NameFault(name string) error {
	onlyKebabLetters := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	hyphensJoinWords := name != "" && name[0] != '-' && name[len(name)-1] != '-' && !strings.Contains(name, "--")
	switch {
	case !onlyKebabLetters || !hyphensJoinWords:
		return words.Error("skill.not-lower-case-words")
	case len(name) > MaxName:
		return words.Error("skill.longer-limit-characters", MaxName)
	case reservedOnWindows(name):
		return words.Error("skill.one-windows-forbids-folder")
	}
	return nil
}

// Slug turns words into a valid name, or "" if they hold no letter or digit.
func Slug(words string) string {
	slug := strings.Join(strings.FieldsFunc(strings.ToLower(romanise(words)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	if reservedOnWindows(slug) {
		slug += "-skill"
	}
	return shorten(slug, MaxName)
}

// romanise spells other scripts in ASCII, and Chinese as pinyin with a word for each character.
// The library unpacks its table on first use, so a hook never pays for it.
func romanise(words string) string {
	var out strings.Builder
	for _, r := range words {
		switch {
		case r < utf8.RuneSelf:
			out.WriteRune(r)
		case unicode.Is(unicode.Han, r):
			out.WriteString(" " + unidecode.Unidecode(string(r)) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			out.WriteString(unidecode.Unidecode(string(r)))
		default:
			out.WriteByte(' ')
		}
	}
	return out.String()
}

// WithSuffix settles a clash of names in a way that depends only on identity.
func WithSuffix(name string, identity ...string) string {
	return shorten(name, MaxName-7) + "-" + text.Hash(6, identity...)
}

// Whereabouts is a word that tells the skill in dir from another of its name: the nearest folder that says more than "a skill lies here".
func Whereabouts(dir, name string) string {
	for _, folder := range slices.Backward(strings.Split(dir, "/")) {
		if word := Slug(folder); word != "" && word != name && word != "skills" && folder[0] != '.' {
			return word
		}
	}
	return ""
}

func shorten(slug string, n int) string {
	if len(slug) <= n {
		return slug
	}
	if at := strings.LastIndexByte(slug[:n+1], '-'); at > 0 {
		return slug[:at]
	}
	return slug[:n]
}

// SafePath reports whether a slash-separated path stays inside its folder, and out of git's, on every system.
func SafePath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), unsafePart)
}

func unsafePart(part string) bool {
	lower := strings.ToLower(part)
	stem, _, _ := strings.Cut(lower, ".")
	switch {
	case part == "" || strings.HasSuffix(part, ".") || strings.HasSuffix(part, " "): // Windows drops these endings
		return true
	case lower == ".git" || lower == "git~1":
		return true
	}
	return reservedOnWindows(stem) || strings.ContainsFunc(part, func(r rune) bool { return r < ' ' || r == '\\' || r == ':' })
}

func reservedOnWindows(name string) bool {
	isPort := len(name) == 4 && pattern.OneOf(name[:3], "com lpt") && '1' <= name[3] && name[3] <= '9'
	return isPort || pattern.OneOf(name, "con prn aux nul")
}

// What every common file system takes, with room for the path of the root.
const (
	maxFileName = 255
	maxFilePath = 800
)

// Portable says why a teammate's system could not hold a file at path, if it could not.
func Portable(path string) error {
	switch {
	case !SafePath(path):
		return words.Error("skill.not-safe-file-name", path)
	case !utf8.ValidString(path):
		return words.Error("skill.name-not-utf-8", path)
	case len(path) > maxFilePath:
		return words.Error("skill.path-longer-limit-bytes", text.Cut(path, 60), maxFilePath)
	}
	for part := range strings.SplitSeq(path, "/") {
		stem, _, _ := strings.Cut(strings.ToLower(part), ".")
		isDevice := reservedOnWindows(strings.TrimRight(stem, " ")) || pattern.OneOf(stem, "conin$ conout$ com¹ com² com³ lpt¹ lpt² lpt³")
		switch {
		case len(part) > maxFileName:
			return words.Error("skill.name-bytes-file-systems", text.Cut(part, 60), len(part), maxFileName)
		case isDevice || strings.ContainsAny(part, `<>"|?*`):
			return words.Error("skill.windows-forbids-name", part) //nolint:staticcheck // a proper noun
		}
	}
	return nil
}
