package devtools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// maxRequests bounds the requests that are followed at once.
const maxRequests = 5000

// Request is all that is told of a request: no header, and no body.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Type   string `json:"type"`
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`

	// origin is that of the document that asked or, after a redirect, of the new address: a
	// page does not know where another site sends it.
	origin string
}

// Requests holds a tab's requests that have no answer yet, by id.
type Requests map[string]Request

// Follow keeps r true from the events of the Network domain, and returns an entry for a request
// that has been answered, redirected or has failed.
func (r Requests) Follow(method string, params json.RawMessage) (wire.Entry, bool) {
	name, _ := strings.CutPrefix(method, "Network.")
	var p struct {
		ID          string  `json:"requestId"`
		DocumentURL string  `json:"documentURL"`
		Type        string  `json:"type"`
		Error       string  `json:"errorText"`
		Request     Request `json:"request"`
		Response    struct {
			Status int `json:"status"`
		} `json:"response"`
		Redirect struct {
			Status int `json:"status"`
		} `json:"redirectResponse"`
	}
	if name != "requestWillBeSent" && name != "responseReceived" && name != "loadingFailed" || wire.Unmarshal(params, &p) != nil {
		return wire.Entry{}, false
	}
	ended, known := r[p.ID]
	delete(r, p.ID)
	if name == "requestWillBeSent" && len(r) < maxRequests && model.Web(p.Request.URL) {
		next := Request{Method: p.Request.Method, URL: model.WithoutPassword(p.Request.URL), Type: p.Type}
		next.origin = own.Origin(p.DocumentURL)
		if known {
			next.origin = own.Origin(next.URL)
		}
		r[p.ID] = next
	}
	ended.Status, ended.Error = max(p.Response.Status, p.Redirect.Status), p.Error
	return ended.entry(), known
}

func (r Request) entry() wire.Entry {
	encoded, _ := json.Marshal(r) // It holds only strings and a number.
	e := wire.Entry{Event: "network.request", Args: []json.RawMessage{encoded}, Origin: r.origin, Level: "info"}
	e.Text = fmt.Sprint(r.Method, " ", r.URL, " ", cmp.Or(r.Error, strconv.Itoa(r.Status)))
	if r.Error != "" || r.Status >= http.StatusBadRequest {
		e.Level = "error"
	}
	return e
}

// FrameNavigated is the event of a frame's new document.
const FrameNavigated = "Page.frameNavigated"

// Navigated returns the address of the top frame's new document, if an event tells of one.
func Navigated(method string, params json.RawMessage) (address string, ok bool) {
	var p struct {
		Frame struct{ ParentID, URL, UnreachableURL string }
	}
	if method != FrameNavigated || json.Unmarshal(params, &p) != nil {
		return "", false
	}
	return cmp.Or(p.Frame.UnreachableURL, p.Frame.URL), p.Frame.ParentID == ""
}
