package shell

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file binds a cmdlet's arguments to its parameters, as PowerShell does.

// signature has a cmdlet's parameters, in lower case. "a=b" is another name for b.
type signature struct{ cmdlets, positional, switches, named string }

const (
	pathNames   = " literalpath=path pspath=path lp=path"
	filterNames = pathNames + " filter include exclude credential"
)

var signatures = []signature{
	{"copy-item move-item", "path destination", "force recurse container passthru", "fromsession tosession" + filterNames},
	{"new-item", "path", "force", "name itemtype type=itemtype value target=value credential"},
	{"get-content", "path", "force raw wait asbytestream", "readcount totalcount first head tail last delimiter encoding stream" + filterNames},
	{"set-content add-content", "path value", "force passthru nonewline asbytestream", "encoding stream" + filterNames},
	{"out-file tee-object", "path encoding", "append force noclobber nooverwrite nonewline", "filepath=path width inputobject variable" + pathNames},
	{"select-string", "pattern path", "simplematch casesensitive quiet list noemphasis notmatch allmatches raw", "inputobject include exclude encoding context culture" + pathNames},
	{"set-location push-location", "path", "passthru", "stackname" + pathNames},
	{"start-process", "path argumentlist", "wait nonewwindow nnw passthru loaduserprofile usenewenvironment",
		"filepath=path args=argumentlist workingdirectory windowstyle verb credential environment redirectstandardinput redirectstandardoutput redirectstandarderror"},
}

var commonParameters = signature{
	switches: "verbose vb debug db whatif wi confirm cf",
	named: "erroraction ea warningaction wa informationaction infa progressaction proga " +
		"errorvariable ev warningvariable wv informationvariable iv outvariable ov outbuffer ob pipelinevariable pv",
}

// parameter returns what a typed name stands for: a whole name, or else the start of one, the cmdlet's own first.
func (s signature) parameter(typed string) (name string, takesValue bool) {
	for _, fits := range []func(name, typed string) bool{strings.EqualFold, strings.HasPrefix} {
		for _, from := range []signature{s, commonParameters} {
			for entry := range strings.FieldsSeq(from.switches + " " + from.positional + " " + from.named) {
				if spelling, _, _ := strings.Cut(entry, "="); fits(spelling, typed) {
					return entry[strings.IndexByte(entry, '=')+1:], !pattern.OneOf(entry, from.switches)
				}
			}
		}
	}
	return typed, false
}

// Parameters returns the values that a cmdlet is given, by the full name of each parameter in lower case.
// Every name for its file or folder is "path".
func (r Run) Parameters() map[string][]string { return r.boundAs(r.Cmdlet()) }

func (r Run) boundAs(cmdlet string) map[string][]string {
	at := slices.IndexFunc(signatures, func(s signature) bool { return pattern.OneOf(cmdlet, s.cmdlets) })
	if at < 0 {
		return nil
	}
	bound, unnamed := map[string][]string{}, [][]string{}
	for i := 1; i < len(r.Args); i++ {
		first := i
		if word := r.Words[i]; len(word) < 2 || word[0] != '-' {
			i = r.endOfList(i)
			unnamed = append(unnamed, r.Args[first:i+1])
			continue
		}
		typed, joined, hasColon := strings.Cut(r.Args[i][1:], ":")
		switch name, takesValue := signatures[at].parameter(pattern.Lower(typed)); {
		case joined != "":
			i = r.endOfList(i)
			bound[name] = append([]string{joined}, r.Args[first+1:i+1]...)
		case (takesValue || hasColon) && i+1 < len(r.Args):
			i = r.endOfList(i + 1)
			bound[name] = r.Args[first+1 : i+1]
		}
	}
	for name := range strings.FieldsSeq(signatures[at].positional) {
		if bound[name] == nil && len(unnamed) > 0 {
			bound[name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return bound
}

// endOfList returns the last of the arguments that commas join to argument i.
func (r Run) endOfList(i int) int {
	for i+1 < len(r.Args) && strings.HasSuffix(r.Words[i], ",") {
		i++
	}
	return i
}
