package divs

import (
	"fmt"
	"slices"
	"strings"
)

// A Node is a call in a program's computational graph. A branch's first call has no
// Inputs: it reads every place. A union has two, and any other call one. Forks leave no node.
type Node struct {
	Call
	Type   Type
	Inputs []*Node
}

// Program returns the calls that compute the node.
func (n *Node) Program() Program {
	var program Program
	for i, input := range n.Inputs {
		if i > 0 {
			program = append(program, Call{Name: Fork})
		}
		program = append(program, input.Program()...)
	}
	return append(program, n.Call)
}

// A CallError says which call of a program is at fault. Index is the program's length
// where it ends too soon.
type CallError struct {
	Index int
	Cause string
}

func (e *CallError) Error() string { return fmt.Sprintf("step %d: %s", e.Index+1, e.Cause) }

// Tree checks the program's arguments and types, and returns the root of its graph.
// Any error is a *CallError.
func (p Program) Tree() (*Node, error) {
	if len(p) > MaxCalls {
		return nil, &CallError{MaxCalls, fmt.Sprintf("a program may have at most %d steps", MaxCalls)}
	}
	var (
		stack     Stack
		current   *Node
		suspended []*Node
	)
	for i, call := range p {
		f := Lookup(call.Name)
		if f == nil {
			return nil, &CallError{i, fmt.Sprintf("there is no function %q", call.Name)}
		}
		if err := f.checkArguments(call.Args); err != nil {
			return nil, &CallError{i, err.Error()}
		}
		next, fits := stack.Apply(f)
		if !fits {
			return nil, &CallError{i, stack.misfit(f)}
		}
		stack = next
		switch last := len(suspended) - 1; {
		case f.Name == Fork:
			suspended, current = append(suspended, current), nil
		case f.Name == Union:
			suspended, current = suspended[:last], &Node{call, stack.Top(), []*Node{suspended[last], current}}
		case current == nil:
			current = &Node{call, stack.Top(), nil}
		default:
			current = &Node{call, stack.Top(), []*Node{current}}
		}
	}
	switch {
	case len(p) == 0:
		return nil, &CallError{0, "the program is empty"}
	case len(suspended) > 0:
		return nil, &CallError{len(p), "a fork has no union"}
	case !stack.Complete():
		return nil, &CallError{len(p), fmt.Sprintf("the program ends in %s, which is not yet an answer", stack.Top())}
	}
	return current, nil
}

// misfit says why f can't come next.
func (s Stack) misfit(f *Function) string {
	switch {
	case f.Name == Fork && int(s.depth) == len(s.suspended):
		return fmt.Sprintf("at most %d branches may be open at once", MaxBranches)
	case f.Name == Fork:
		return fmt.Sprintf("fork can't follow %s", s.Top())
	case f.Name == Union && s.depth == 0:
		return "this union has no fork"
	case f.Name == Union:
		return fmt.Sprintf("union can't join %s with %s", s.suspended[s.depth-1], s.Top())
	}
	var wanted []string
	for _, signature := range f.Signatures {
		if signature.In != Edit && signature.In != Buckets && signature.In != ConditionBuckets { // which are series and conditions too
			wanted = append(wanted, signature.In.String())
		}
	}
	return fmt.Sprintf("%s takes %s, but follows %s", f.Name, strings.Join(wanted, " or "), s.Top())
}

func (f *Function) checkArguments(args []string) error {
	if len(args) != len(f.Params) {
		return fmt.Errorf(`expected %s, with %d arguments, not %d (write a comma in a name as \,)`, f.Usage(), len(f.Params), len(args))
	}
	for i, param := range f.Params {
		if err := param.check(args[i]); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return nil
}

// Usage shows how the function is written, such as "between[amount, amount]".
func (f *Function) Usage() string {
	call := Call{Name: f.Name}
	for _, param := range f.Params {
		call.Args = append(call.Args, string(param))
	}
	return call.String()
}

func (p Param) check(arg string) (err error) {
	switch {
	case strings.TrimSpace(arg) == "":
		err = fmt.Errorf("the %s is empty", p)
	case p == AmountParam:
		_, err = ParseAmount(arg)
	case p == NumberParam:
		_, err = ParseNumber(arg)
	case p == TimeParam:
		_, err = ParseTime(arg)
	case p == DurationParam:
		_, err = ParseDuration(arg)
	case p == ScheduleParam:
		_, err = ParseSchedule(arg)
	case p.Choices() != nil && !slices.Contains(p.Choices(), arg):
		err = fmt.Errorf("%q is not one of %s", arg, strings.Join(p.Choices(), ", "))
	}
	return err
}
