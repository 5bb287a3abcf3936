// Command oracle says what Karpenter's scheduling.Requirements makes of requirements and labels.
//
// It reads a JSON list of cases from the file that is its argument, and prints a JSON list with an answer for each.
package main

import (
	"encoding/json"
	"log"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/scheduling"
)

type question struct {
	Requirements []v1.NodeSelectorRequirementWithMinValues
	Labels       map[string]string
	// The values to try on each key.
	Probes []string
}

// What is left for one key.
type answer struct {
	Allows []string `json:"allows"`
	// Whether kube-scheduler would match a Node that lacks the label.
	AllowsAbsence bool `json:"allowsAbsence"`
	// Null unless the values are listed.
	Count *int `json:"count"`
}

func main() {
	text, err := os.ReadFile(os.Args[1])
	check(err)
	var questions []question
	check(json.Unmarshal(text, &questions))
	var answers []map[string]answer
	for _, it := range questions {
		answers = append(answers, it.answer())
	}
	check(json.NewEncoder(os.Stdout).Encode(answers))
}

func (q question) answer() map[string]answer {
	// As in Karpenter's NewNodeClaimTemplate.
	all := scheduling.NewNodeSelectorRequirementsWithMinValues(q.Requirements...)
	all.Add(scheduling.NewLabelRequirements(q.Labels).Values()...)
	answers := map[string]answer{}
	for key, requirement := range all {
		it := answer{Allows: []string{}, AllowsAbsence: q.allowsAbsence(key)}
		for _, probe := range q.Probes {
			if requirement.Has(probe) {
				it.Allows = append(it.Allows, probe)
			}
		}
		if operator := requirement.Operator(); operator == corev1.NodeSelectorOpIn || operator == corev1.NodeSelectorOpDoesNotExist {
			it.Count = new(requirement.Len())
		}
		answers[key] = it
	}
	return answers
}

func (q question) allowsAbsence(key string) bool {
	// Only Karpenter has these two, which treat a missing label as Gt and Lt do.
	inKubernetes := map[corev1.NodeSelectorOperator]corev1.NodeSelectorOperator{
		v1.NodeSelectorOpGte: corev1.NodeSelectorOpGt,
		v1.NodeSelectorOpLte: corev1.NodeSelectorOpLt,
	}
	var term corev1.NodeSelectorTerm
	for _, it := range q.Requirements {
		if operator, ok := inKubernetes[it.Operator]; ok {
			it.Operator = operator
		}
		if scheduling.NewRequirement(it.Key, corev1.NodeSelectorOpExists).Key == key {
			term.MatchExpressions = append(term.MatchExpressions, corev1.NodeSelectorRequirement{Key: key, Operator: it.Operator, Values: it.Values})
		}
	}
	if scheduling.NewLabelRequirements(q.Labels).Has(key) {
		return false
	}
	selector, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	check(err)
	return selector.Match(&corev1.Node{})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
