package eventlog

import (
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func TestAnActionExplainsOnlyItsOwnReload(t *testing.T) {
	b := &model.Browser{}
	at := func(ms int64, by intent.Kind, e model.Event) *Record {
		e.Time = ms
		if by != "" {
			e.By = string(by)
			e.Who = "agent s"
		}
		return FromEvent(e, b)
	}
	action := model.NewEvent(model.Acted, intent.Outcome{Tabs: []model.TabID{5}})
	reload := model.NewEvent(model.TabNavigated, model.Navigation{Tab: 5, How: "reload"})
	for name, c := range map[string]struct {
		earlier []*Record
		want    string
	}{
		"its page comes after it": {[]*Record{at(9000, intent.Reload, action)}, "agent s"},
		"it was long ago":         {[]*Record{at(1000, intent.Reload, action)}, ""},
		"it was no reload":        {[]*Record{at(9000, intent.Mute, action)}, ""},
		"its page has come":       {[]*Record{at(9000, intent.Reload, action), at(9050, intent.Reload, reload)}, ""},
		"its page came before it": {[]*Record{at(8990, intent.Reload, reload), at(9000, intent.Reload, action)}, ""},
		"it is the second of two": {[]*Record{at(8000, intent.Reload, reload), at(9000, intent.Reload, action)}, "agent s"},
	} {
		r := at(10_000, "", reload)
		r.Explain(c.earlier)
		if got := r.Description().Why; got != c.want {
			t.Errorf("%s: the cause is %q, not %q", name, got, c.want)
		}
	}
}
