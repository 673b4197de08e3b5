package apiref

import "strings"

// Advice says what to do about a name that the reference does not have.
func Advice(name string) string {
	if near := Suggest(name); len(near) > 0 {
		return "did you mean " + strings.Join(near, ", ") + "?"
	}
	return "names look like tabs.query, and the shell's completion lists them all"
}

// Grant says how the extension gets a permission.
func Grant(permission string) string {
	flag := "--permission " + permission
	if permission == "debugger" || permission == "scripting" {
		flag = "--no-pages=false"
	}
	return "run `tabtiller setup " + flag + "` and reload the extension"
}
