package layout

import (
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

// morning is the hour that a day without a time stands for.
const morning = 9

// ParseUntil reads when a stash comes back: after a duration, or on a day, at a time, or both.
func ParseUntil(text string, now time.Time) (time.Time, error) {
	at, ok := parseWhen(strings.TrimSpace(text), now)
	switch {
	case !ok:
		const examples = `3d, 2h, 18:00, tomorrow, monday, "friday 14:30" or 2027-03-01`
		return at, model.Errorf(model.Usage, "%.60q is not a time: write one as %s", text, examples)
	case !at.After(now):
		return at, model.Errorf(model.Usage, "%s has passed already", at.Format("Mon 2 Jan 2006 15:04"))
	}
	return at, nil
}

func parseWhen(text string, now time.Time) (time.Time, bool) {
	if age := query.ParseAge(text); age >= 0 {
		return now.Add(age), true
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, true
	}
	words := strings.Fields(strings.ToLower(text))
	if date, clock, both := strings.Cut(text, "T"); both && len(date) == len(time.DateOnly) {
		words = []string{date, clock}
	}
	hour, minute, timed := morning, 0, false
	for _, format := range []string{"15:04", time.TimeOnly, "3pm", "3:04pm"} {
		if len(words) == 0 || timed {
			break
		}
		if clock, err := time.Parse(format, words[len(words)-1]); err == nil {
			hour, minute, timed = clock.Hour(), clock.Minute(), true
			words = words[:len(words)-1]
		}
	}
	on := func(day time.Time, later int) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day()+later, hour, minute, 0, 0, now.Location())
	}
	day := strings.Join(words, " ")
	date, notDate := time.Parse(time.DateOnly, day)
	switch {
	case day == "" && !on(now, 0).After(now), day == "tomorrow":
		return on(now, 1), timed || day != ""
	case day == "", day == "today":
		return on(now, 0), timed
	case notDate == nil:
		return on(date, 0), true
	}
	for later := 1; later <= 7; later++ {
		if name := strings.ToLower(on(now, later).Weekday().String()); len(day) >= 3 && strings.HasPrefix(name, day) {
			return on(now, later), true
		}
	}
	return time.Time{}, false
}
