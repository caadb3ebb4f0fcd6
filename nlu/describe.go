package nlu

import (
	"strings"

	"askcity/planner/divs"
)

// wordings restate functions. "@" is the input, or its first branch; "#" its second; and "1"
// and "2" after "%" the arguments. Any other function reads as its name after its input.
var wordings = map[string]string{
	"filter_location": "%1", "exclude_location": "@ except %1", "filter_part": "%1 @", "filter_kind": "each %1 in @",
	"filter_adjacent": "the places next to @", "filter_sensor": "%1 at @", "filter_objects": "%1 at @", "filter_time": "@ (%1)",
	"exclude_time": "@, outside %1", "dial": "meter reading of @",
	"filter_state": "%1 @", "exclude_state": "not %1 @", "on_average": "@, averaged", divs.Union: "@ and #",
	"min": "lowest @", "max": "highest @", "best": "best @", "worst": "worst @", "mean": "mean @", "median": "median @",
	"percentile": "percentile %1 of @", "total": "total @", "change": "change in @", "range": "range of @", "time_of": "time of @",
	"in_unit": "@ in %1", "above": "@ above %1", "below": "@ below %1", "at_least": "@ at least %1", "at_most": "@ at most %1",
	"equals": "@ equal to %1", "between": "@ between %1 and %2", "is": "@ being %1", "trend": "trend of @",
	"not": "not: @", "and": "@ and #", "or": "@ or #", "sustained": "@ for %1", "ever": "@ at any time", "always": "@ the whole time",
	"duration": "how long: @", "count_times": "how many times: @", "first_time": "first time: @", "last_time": "last time: @",
	"compare_higher": "@ higher than #", "compare_lower": "@ lower than #", "compare_equal": "@ the same as #",
	"compare_better": "@ better than #", "compare_worse": "@ worse than #", "difference": "@ minus #", "report": "@ and #",
	"each": "@, place by place", "which": "which places have @", "count_places": "how many places have @",
	"rank_highest": "where is highest: @", "rank_lowest": "where is lowest: @", "rank_best": "where is best: @", "rank_worst": "where is worst: @",
	"top": "@, top %1", "exists": "any @", "count": "number of @", "most_common": "most common of @", "least_common": "least common of @",
	"fastest": "fastest @", "slowest": "slowest @", "nearest": "# nearest to @", "farthest": "# farthest from @", "query": "%1 of @",
	"summary": "summary of @", "health": "health of the sensors: @", "catalogue": "what is measured: @",
	"usually": "usually @", "usually_when": "when usually: @", "usually_where": "where usually: @", "alike": "places alike: @", "by": "@, by %1",
	"forecast": "forecast of @", "estimate": "estimate of @", "watch": "watch for @", "define": "define “%1” as @",
	"schedule": "@, %1", "watches": "list my watches", "cancel_watch": "cancel watch %1", "cancel_watches": "cancel my watches on @", "why": "why", "help": "help",
}

const wholeSite = "the site"

// Describe restates a program in a few words, to label an option.
func Describe(program divs.Program) string {
	tree, err := program.Tree()
	if err != nil {
		return program.String()
	}
	return describe(tree)
}

func describe(node *divs.Node) string {
	wording, worded := wordings[node.Name]
	if !worded {
		wording = "@ " + node.Name
	}
	inputs := node.Inputs
	if node.Name == "is" && inputs[0].Name == "filter_sensor" && inputs[0].Args[0] == node.Args[0] {
		wording = "@" // a yes/no virtual sensor
	}
	if strings.Contains(wording, "#") && node.Name != divs.Union {
		inputs = inputs[0].Inputs
	}
	if len(inputs) == 0 {
		wording = strings.TrimSuffix(strings.TrimSuffix(wording, " at @"), " in @")
	}
	pairs := []string{"@", wholeSite}
	if len(inputs) > 0 {
		pairs = []string{"@", describe(inputs[0])}
	}
	if len(inputs) > 1 {
		pairs = append(pairs, "#", describe(inputs[1]))
	}
	for i, arg := range node.Args {
		if divs.Lookup(node.Name).Params[i].Choices() != nil {
			arg = strings.ReplaceAll(arg, "_", " ")
		}
		pairs = append(pairs, "%"+string(rune('1'+i)), arg)
	}
	return strings.NewReplacer(pairs...).Replace(wording)
}
