package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestThePlannerImportsNoWording(t *testing.T) {
	listing, err := exec.Command("go", "list", "-deps", "askcity/planner/frame", "askcity/planner/plan", "askcity/planner/exec").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(listing))
	if !slices.Contains(packages, "askcity/sensors") {
		t.Fatalf("these can't be all that the planner rests on: %v", packages)
	}
	for _, name := range packages {
		if within(name, "askcity/assistant") {
			t.Errorf("the planner rests on %s", name)
		}
	}
}

// inspect visits every node of a package's source, leaving out its tests.
func inspect(t *testing.T, folder string, visit func(ast.Node)) {
	paths, err := filepath.Glob(filepath.Join("..", "..", folder, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

// qualified returns an expression such as plan.Code as it is written, and nothing for any other.
func qualified(expression ast.Expr) string {
	if selector, ok := expression.(*ast.SelectorExpr); ok {
		if owner, ok := selector.X.(*ast.Ident); ok {
			return owner.Name + "." + selector.Sel.Name
		}
	}
	return ""
}

func TestEveryCodeAndMeaningHasWords(t *testing.T) {
	worded := map[string]bool{}
	inspect(t, "assistant/say", func(node ast.Node) {
		if entry, ok := node.(*ast.KeyValueExpr); ok {
			if text, ok := entry.Value.(*ast.BasicLit); !ok || len(text.Value) > len(`""`) {
				worded[qualified(entry.Key)] = true
			}
		}
	})
	for owner, kind := range map[string]string{"plan": "Code", "exec": "Meaning"} {
		declared := 0
		inspect(t, "planner/"+owner, func(node ast.Node) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) == 0 {
				return
			}
			if name, ok := spec.Type.(*ast.Ident); !ok || name.Name != kind {
				return
			}
			for _, name := range spec.Names {
				if declared++; !worded[owner+"."+name.Name] {
					t.Errorf("assistant/say has no words for %s.%s", owner, name.Name)
				}
			}
		})
		if declared == 0 {
			t.Errorf("found no %s.%s", owner, kind)
		}
	}
}
