package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"C++ and a+b, crème-brûlée": "C++ and a b crème brûlée",
		"東京都の1LDKです":                "東京 京都 1LDK",
		"引っ越しする":                    "引っ っ越 越し",
	} {
		var got []string
		for at := range Split(text) {
			got = append(got, text[at.Start:at.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	seen := map[string]bool{}
	families := []string{
		"bake bakes baking baked", "plan plans planning", "plane planes", "city cities", "new", "news",
		"charge charged charging", "run running", "box boxes", "invest investing investments",
	}
	for _, family := range families {
		forms := strings.Fields(family)
		stem := Stem(forms[0])
		for _, form := range forms {
			if Stem(form) != stem || seen[stem] {
				t.Errorf("Stem(%q) = %q", form, Stem(form))
			}
		}
		seen[stem] = true
	}
}

func TestWithin(t *testing.T) {
	if got := slices.Collect(Within("coffee.mygardenxrecipes")); !slices.Equal(got, []string{"garden", "recipe"}) {
		t.Errorf("got %q", got)
	}
}

func TestLookup(t *testing.T) {
	if got := Lookup("ryokans").Subjects; len(got) != 1 || got[0].Name != "Japan" || got[0].Broader.Name != "Travel" {
		t.Errorf("ryokans points to %+v", got)
	}
	for word, want := range map[string]Tier{"the": Stop, "guides": Filler, "kitchen": Familiar, "ryokan": Rare} {
		if got := Lookup(word).Tier; got != want {
			t.Errorf("%s is in tier %d, want %d", word, got, want)
		}
	}
}
