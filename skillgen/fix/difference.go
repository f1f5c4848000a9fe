package fix

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// difference is how the arguments of two runs of one program differ.
type difference struct {
	was, now       step.Step
	removed, added []string
}

func differ(was, now step.Step) difference {
	return difference{was, now, step.Without(was.Args, now.Args), step.Without(now.Args, was.Args)}
}

// onlyMoves reports whether the same words stand in another order, perhaps behind "--".
func (d difference) onlyMoves() bool {
	return len(d.removed) == 0 && len(step.Without(d.added, []string{"--"})) == 0
}

func (d difference) keepsTask() bool {
	return len(step.Without(d.was.Head, d.now.Args)) == 0
}

// keepsTargets reports whether what the first command worked on is still there, or is only spelt otherwise.
func (d difference) keepsTargets() bool {
	lost, gained := targets(d.was, d.removed), targets(d.now, d.added)
	lost = slices.DeleteFunc(lost, func(target string) bool { // it may have become a flag's value
		return slices.ContainsFunc(d.added, func(arg string) bool { return step.IsFlag(arg) && strings.HasSuffix(arg, "="+target) })
	})
	if len(lost) == 0 {
		return len(gained) == 0 || len(targets(d.was, d.was.Args[len(d.was.Head):])) == 0
	}
	return len(lost) == 1 && len(gained) == 1 && isRespelt(lost[0], gained[0])
}

// respellsWord reports whether the only change is to a plain word that the error quotes, for one much like it.
func (d difference) respellsWord(complaint string) bool {
	if len(d.removed) != 1 || len(d.added) != 1 {
		return false
	}
	wrong, right, word := d.removed[0], d.added[0], pattern.Get(`^[a-z][a-z:_-]{3,}$`)
	isQuoted := slices.ContainsFunc([]string{"'", `"`, "`"}, func(quote string) bool { return strings.Contains(complaint, quote+wrong+quote) })
	return isQuoted && word.MatchString(wrong) && word.MatchString(right) && step.Similar(wrong, right)
}

// swapsBranch reports whether the only change is to name another of the usual main branches.
func (d difference) swapsBranch(missing string) bool {
	if len(d.removed) != 1 || len(d.added) != 1 {
		return false
	}
	return slices.ContainsFunc(strings.Split(classify.MainBranches, "|"), func(other string) bool {
		return strings.ReplaceAll(d.removed[0], missing, other) == d.added[0]
	})
}

// targets returns those of a step's arguments that are neither a flag nor a flag's value.
func targets(s step.Step, among []string) (found []string) {
	for i, arg := range s.Args {
		if i < len(s.Head) || step.IsFlag(arg) || !slices.Contains(among, arg) {
			continue
		}
		comesWithFlag := followsFlag(s, i) && slices.Contains(among, s.Args[i-1])
		if !comesWithFlag && !isValue(s, i) {
			found = append(found, arg)
		}
	}
	return found
}

// isValue reports whether an argument seems to belong to the flag before it.
func isValue(s step.Step, i int) bool {
	if i == 0 || step.IsFlag(s.Args[i]) {
		return false
	}
	before, arg := s.Args[i-1], s.Args[i]
	if pattern.OneOf(before, action.FolderFlags+" -o --output") {
		return true
	}
	isFile := arg == s.Words[i] && strings.ContainsAny(arg, `/\.`)
	return followsFlag(s, i) && !isFile
}

func followsFlag(s step.Step, i int) bool {
	before := s.Args[i-1]
	hasOwnValue := strings.Contains(before, "=") || pattern.Get(`^-[A-Za-z]\d+$`).MatchString(before)
	return step.IsFlag(before) && before != "--" && !hasOwnValue
}

// isRespelt reports whether two paths or addresses name one thing by another route: one has all the other's parts and more, or another port.
func isRespelt(a, b string) bool {
	if port := pattern.Get(`:\d{2,5}(/|$)`); port.ReplaceAllString(a, "$1") == port.ReplaceAllString(b, "$1") {
		return true
	}
	partsA, partsB := strings.Split(a, "/"), strings.Split(b, "/")
	isDeep := min(len(partsA), len(partsB)) > 2
	return isDeep && (len(step.Without(partsA, partsB)) == 0 || len(step.Without(partsB, partsA)) == 0)
}

// fix tells each command by its name and by what the other lacks.
func (d difference) fix(blamed string) *candidate {
	if step.IsFlag(blamed) && !d.now.Acts() { // a look may have moved on to another file as well
		d.removed, d.added = withoutFiles(d.removed), withoutFiles(d.added)
	}
	wrong, right := d.outline(d.was, d.removed), d.outline(d.now, d.added)
	if d.onlyMoves() {
		wrong, right = d.outline(d.was, []string{blamed, "--"}), d.outline(d.now, []string{blamed, "--"})
	}
	if wrong == right {
		return nil
	}
	f := instead(wrong, right, "")
	f.Use.Head = d.now.Name
	if len(d.added) == 0 && len(d.removed) == 1 && step.IsFlag(d.removed[0]) {
		f.LeftOut, _, _ = strings.Cut(d.removed[0], "=")
	}
	for i, arg := range d.now.Args {
		if !slices.Contains(d.added, arg) || arg == "--" {
			continue
		}
		word := d.general(d.now, i)
		if step.IsFlag(arg) {
			word = strings.Trim(word, `"'`)
		}
		switch flag, value, _ := strings.Cut(word, "="); {
		case step.IsFlag(flag):
			f.Kin, f.values, f.Use.Arg = f.Kin+flag+" ", f.values+value, flag
		case i >= len(d.now.Head):
			f.values += " " + word
		}
	}
	if d.onlyMoves() {
		f.Kin = spaced(slices.DeleteFunc(slices.Clone(d.now.Args), func(arg string) bool {
			return arg != blamed && arg != "--" && !slices.Contains(d.now.Head, arg) && !slices.Contains(d.now.Selectors(), arg)
		}))
	} else if d.was.Name != d.now.Name {
		f.Kin = strings.TrimSpace(d.now.Name + " " + f.Kin)
	}
	return f
}

func withoutFiles(args []string) []string {
	const file = `^[\w./~-]*(?:/|\.[A-Za-z])[\w./-]*$`
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !step.IsFlag(arg) && pattern.Get(file).MatchString(arg) })
}

// outline is a command as far as the last of the wanted arguments, or as far as it agrees with the other one.
// It never leaves out one that may choose a part of the project.
func (d difference) outline(s step.Step, wanted []string) string {
	length := d.reach(s, wanted)
	// "The rest" must be the same for both, so each goes on through what the other shows.
	shownByEither := slices.Concat(d.was.Args[:d.reach(d.was, d.removed)], d.now.Args[:d.reach(d.now, d.added)])
	for length < len(s.Args) && slices.Contains(shownByEither, s.Args[length]) {
		length++
	}
	words := d.words(s)[:length]
	for i, arg := range s.Args[:length] {
		if slices.Contains(wanted, arg) && !slices.Contains(s.Head, arg) {
			words[i] = d.general(s, i)
		}
	}
	return shown(s, words)
}

// reach is the number of arguments that a command's outline needs by itself.
func (d difference) reach(s step.Step, wanted []string) int {
	needed, length := slices.Concat(s.Head, wanted, d.was.Selectors(), d.now.Selectors()), d.agreement()
	for i, arg := range s.Args {
		if slices.Contains(needed, arg) {
			length = max(length, i+1)
		}
	}
	return length
}

// agreement is the number of arguments before the first that differs, or 0 if none does.
func (d difference) agreement() (n int) {
	if d.was.SameArgs(d.now) {
		return 0
	}
	for n < min(len(d.was.Args), len(d.now.Args)) && d.was.Args[n] == d.now.Args[n] {
		n++
	}
	return n
}

// whole is a command with all its arguments.
func (d difference) whole(s step.Step) string { return spaced(d.words(s)) }

// words returns each of a command's words as it may be told. A command is only ever cut short: one that is
// put together from some of its words may mean something else, as "npm test --run" does for "npm test -- --run".
func (d difference) words(s step.Step) []string {
	words := slices.Clone(s.Words)
	for i := range words {
		if !slices.Contains(s.Head, s.Args[i]) {
			words[i] = d.unchanged(s, i)
		}
	}
	return words
}

// unchanged is an argument that is told only as part of its command. A repository may have chosen it, so it must hold no sentence.
func (d difference) unchanged(s step.Step, i int) string {
	word := d.general(s, i)
	if isBareFlag := step.IsFlag(word) && !strings.Contains(word, "="); isBareFlag || safety.PlainName(word) {
		return word
	}
	if flag, _, found := strings.Cut(word, "="); found && step.IsFlag(flag) {
		return flag + "=<value>"
	}
	return "<value>"
}

// brief is a command's name, with whatever may choose a part of the project.
func brief(s step.Step) string { return differ(s, s).outline(s, nil) }

// maxValueLength is the length past which a word belongs to one turn and teaches nothing.
const maxValueLength = 60

// general is an argument as typed, with a placeholder for what belongs to one turn.
func (d difference) general(s step.Step, i int) string {
	flag, value := "", s.Words[i]
	if step.IsFlag(s.Args[i]) {
		name, attached, found := strings.Cut(strings.Trim(value, `"'`), "=")
		if start, _, masked := strings.Cut(name, redact.Mark); masked { // a value that is joined to its flag
			return start + "<value>"
		} else if !found {
			return value
		}
		flag, value = name+"=", attached
	}
	typed := value
	value = pattern.Get(`\b\d+\b`).ReplaceAllStringFunc(value, func(number string) string {
		// A number that both commands have is what they are about, and no part of the fix.
		has := func(s step.Step) bool {
			return slices.Contains(pattern.Get(`\b\d+\b`).FindAllString(s.String(), -1), number)
		}
		if len(number) > 1 && has(d.was) && has(d.now) {
			return "<id>"
		}
		return number
	})
	value = pattern.Get(`\b[0-9a-f]*\d[0-9a-f]{6,}\b`).ReplaceAllString(value, "<id>")
	value = pattern.Get(`/\d+(/|$)`).ReplaceAllString(value, "/<id>$1")
	switch {
	case step.IsOutside(strings.Trim(value, `"'`)) && value != "/dev/null":
		value = "<path>"
	case len(value) > maxValueLength || !step.Plain(value):
		value = "<value>"
	}
	switch {
	case value == typed:
		return s.Words[i]
	case flag != "": // it has lost its closing quote
		value = strings.TrimLeft(value, `"'`)
	}
	return flag + value
}
