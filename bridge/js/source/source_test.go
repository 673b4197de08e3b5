package source

import "testing"

func TestIncomplete(t *testing.T) {
	for code, want := range map[string]bool{
		"": false, "a": false, "a;": false, "a++": false, "a.delete": false, "'{'": false, "/[(]/": false, "a // (": false,
		"'open": false, ")": false, "f(": true, "a +": true, "a.": true, "x =>": true, "`a": true, "`${a} b": true, "/* a": true,
	} {
		if Incomplete(code) != want {
			t.Errorf("Incomplete(%q) is not %v", code, want)
		}
	}
}
