package own_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

func TestAFirstTabGoesBackBeforeTheGroupThatFollowedIt(t *testing.T) {
	b := modeltest.Scene("a [s: b c] d")
	tabs := b.Windows[0].Tabs
	first, group := tabs[0], tabs[1].GroupID
	home := own.Places(b, group)[first.ID]
	first.GroupID = group
	wish := plan.From(plan.Of(b))
	(&own.Returner{Wish: &wish, Browser: b}).PutBack(first, home)
	if slots := wish.Strips[0].Slots; slots[0].Tab != first.ID || slots[0].Group == group {
		t.Errorf("the strip is %+v", slots)
	}
}
