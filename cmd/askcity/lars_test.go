package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLARSCommand(t *testing.T) {
	rules := filepath.Join(t.TempDir(), "rules.lars")
	if err := os.WriteFile(rules, []byte("\ufeffseen(X) :- time_win(1, 0, 1, diamond(p(X)))\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const stream = "0 p(a)\n3 p(b)\n"
	for _, c := range []struct{ args, in, out, remark string }{
		{"RULES -", stream, "0 seen(a)\n1 seen(a)\n3 seen(b)\n", ""},
		{"--stats --until 9 RULES -", stream, "0 seen(a)\n1 seen(a)\n3 seen(b)\n4 seen(b)\n", "2 atoms in, 4 out"},
		{"--why seen(a) RULES -", stream, "seen(a) does not hold at tick 3:\n  the rule at line 1 does not apply:\n    p(a) does not hold at any tick from 2 to 3\n", ""},
		{"--why seen(a) --until 1 RULES -", stream, "seen(a) holds at tick 1 by the rule at line 1:\n  p(a) holds at some tick from 0 to 1:\n    p(a) arrived at tick 0\n", ""},
		{"--why p(b) --json RULES -", stream, `{"kind":"input","holds":true,"claim":"p(b)","words":"p(b) arrived at tick 3","atom":"p(b)","tick":3}` + "\n", ""},
		{"RULES -", "0 pp(a)\n", "", "the program reads p, which never came; the stream has pp"},
		{"RULES -", "0 p(a)\n1\n2 p(a,b)\n", "0 seen(a)\n1 seen(a)\n", "standard input: line 3, column 1: p has arity 1"},
		{"- RULES", "a(X) :- b", "", "standard input: line 1, column 1: unsafe rule"},
		{"--why seen(X) RULES -", stream, "", "X is a variable"},
		{"- RULES", "% nothing", "", "has no rules"},
		{"RULES -", "", "", "has no tick"},
		{"- -", "", "", "cannot both be standard input"},
	} {
		var out, remarks strings.Builder
		command, args := larsCommand(), strings.Fields(c.args)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "RULES", rules)
		}
		command.SetArgs(args)
		command.SetIn(strings.NewReader(c.in))
		command.SetOut(&out)
		command.SetErr(&remarks)
		command.SilenceUsage = true
		_ = command.Execute() // It prints its error among the remarks.
		if out.String() != c.out || !strings.Contains(remarks.String(), c.remark) || c.remark == "" && remarks.Len() > 0 {
			t.Errorf("lars %s: got %q and the remarks %q; want %q and %q", c.args, out.String(), remarks.String(), c.out, c.remark)
		}
	}
}

func TestLARSOverASite(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	const rules = `read(P) :- temperature(P, C) and COMP(s==, P, "Reading Room"), steady(P) :- time_win(2, 0, 1, box(read(P)))`
	both := func(at string) string {
		return at + ` read("Reading Room")` + "\n" + at + ` steady("Reading Room")` + "\n"
	}
	for _, c := range []struct {
		args            []string
		in, out, remark string
	}{
		{nil, rules, both("2026-03-19T10:30:00+01:00"), ""},
		{[]string{"--during", "past 1m"}, rules, both("2026-03-19T10:29:00+01:00") + both("2026-03-19T10:30:00+01:00"), ""},
		{[]string{"--during", "yesterday", "--tick", "12h"}, rules, both("2026-03-18T00:00:00+01:00") + both("2026-03-18T12:00:00+01:00"), ""},
		{[]string{"--why", "steady(Attic)"}, rules, "", "Attic is a variable"},
		{[]string{"--why", "read(attic)"}, rules, "read(attic) does not hold at tick 2:\n  the rule at line 1 does not apply:\n    attic is not equal to \"Reading Room\"\n", "Tick 2 is 2026-03-19T10:30:00+01:00"},
		{[]string{"--during", "tomorrow"}, rules, "", "has no tick up to now"},
		{[]string{"--during", "teatime"}, rules, "", "teatime"},
		{[]string{"--tick", "0s"}, rules, "", "not a whole number of seconds"},
		{[]string{"--until", "3"}, rules, "", "--until goes with a stream"},
		{[]string{"more"}, rules, "", "give a program and a stream, or --site and a program"},
		{nil, "a(P) :- warmth(P, C)", "", "read warmth with 2 arguments. They can read place"},
		{nil, "a(P) :- time_win(99999999, 0, 1, box(co2(P, 1)))", "", "Use shorter windows"},
	} {
		var out, remarks strings.Builder
		command := larsCommand()
		command.SetArgs(append([]string{"--site", "demo", "--at", "2026-03-19T10:30", "-"}, c.args...))
		command.SetIn(strings.NewReader(c.in))
		command.SetOut(&out)
		command.SetErr(&remarks)
		command.SilenceUsage = true
		_ = command.ExecuteContext(t.Context()) // It prints its error among the remarks.
		if out.String() != c.out || !strings.Contains(remarks.String(), c.remark) || c.remark == "" && remarks.Len() > 0 {
			t.Errorf("lars %q: got %q and the remarks %q; want %q and %q", c.args, out.String(), remarks.String(), c.out, c.remark)
		}
	}
}
