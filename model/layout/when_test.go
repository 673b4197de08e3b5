package layout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model/layout"
)

func TestParseUntil(t *testing.T) {
	saturday := time.Date(2027, 1, 2, 16, 30, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"3d": "01-05 16:30", "18:00": "01-02 18:00", "8am": "01-03 08:00", "Tomorrow": "01-03 09:00", "sat": "01-09 09:00",
		"friday 14:30": "01-08 14:30", "2027-03-01": "03-01 09:00", "2027-03-01T07:15": "03-01 07:15",
		"today 9:00": "has passed", "2026-12-31": "has passed", "0s": "has passed",
		"": "is not a time", "today": "is not a time", "25:00": "is not a time", "2027-02-30": "is not a time",
	} {
		at, err := layout.ParseUntil(text, saturday)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && at.Format("01-02 15:04") != want {
			t.Errorf("%q gives %v, %v, want %s", text, at, err, want)
		}
	}
}
