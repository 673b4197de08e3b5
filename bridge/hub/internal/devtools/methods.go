package devtools

import "strings"

// Frees reports whether a command is a way out for a page that does not answer.
func Frees(method string) bool {
	switch method {
	case "Page.handleJavaScriptDialog", "Page.navigate", "Page.reload", "Page.stopLoading", "Page.close", "Runtime.terminateExecution":
		return true
	}
	return strings.HasPrefix(method, "Fetch.") || strings.HasPrefix(method, "Debugger.")
}

// Enable reports whether listening to a domain begins with its enable command.
func Enable(domain string) bool {
	switch domain {
	case "Fetch", "Debugger":
		return false // Once enabled, they stop the page until someone answers.
	case "Emulation", "Input", "Storage", "Target", "Tracing":
		return false // They have none.
	}
	return true
}
