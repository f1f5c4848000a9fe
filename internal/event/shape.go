package event

import "strings"

// Shape is a host's own name for a tool, with the name and JSON type of each
// argument and none of their values: "Grep pattern:string head_limit:number".
type Shape string

// Parameter is one argument of a Shape.
type Parameter struct{ Name, Type string }

// Tool returns the tool's name.
func (s Shape) Tool() string {
	tool, _, _ := strings.Cut(string(s), " ")
	return tool
}

// Parameters returns the arguments, in their order.
func (s Shape) Parameters() (all []Parameter) {
	for field := range strings.FieldsSeq(string(s)) {
		if name, kind, isParameter := strings.Cut(field, ":"); isParameter {
			all = append(all, Parameter{name, kind})
		}
	}
	return all
}
