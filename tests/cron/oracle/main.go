// Command oracle says what robfig/cron makes of Karpenter's budgets.
//
// It reads a JSON list of cases, each a list of budgets, and prints one answer a line: "invalid", "covered", or the
// first minute from 2029 on that no budget covers.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/robfig/cron/v3"
)

type budget struct {
	Schedule string
	Duration string
}

type window struct {
	schedule cron.Schedule
	length   time.Duration
}

func main() {
	var cases [][]budget
	if err := json.NewDecoder(os.Stdin).Decode(&cases); err != nil {
		log.Fatal(err)
	}
	for _, budgets := range cases {
		fmt.Println(answer(budgets))
	}
}

func answer(budgets []budget) string {
	var windows []window
	for _, it := range budgets {
		if it == (budget{}) {
			return "covered"
		}
		schedule, err := cron.ParseStandard("TZ=UTC " + it.Schedule)
		// Karpenter's CRD refuses @every.
		if _, isEvery := schedule.(cron.ConstantDelaySchedule); err != nil || isEvery {
			return "invalid"
		}
		length, err := time.ParseDuration(it.Duration)
		if err != nil {
			log.Fatal(err)
		}
		windows = append(windows, window{schedule, length})
	}
	for now := time.Date(2029, 1, 1, 0, 0, 0, 0, time.UTC); now.Year() < 2034; {
		until := now
		for _, it := range windows {
			opened := it.schedule.Next(now.Add(-it.length))
			if opened.IsZero() {
				return "covered"
			}
			if end := opened.Add(it.length); !opened.After(now) && end.After(until) {
				until = end
			}
		}
		if until.Equal(now) {
			return now.Format("Monday 2006-01-02 at 15:04")
		}
		now = until
	}
	return "covered"
}
