package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// access says what a tool may change, so that a client knows when to ask the person.
type access int

const (
	// acts may destroy something.
	acts access = iota
	// adds changes something, and destroys nothing.
	adds
	reads
)

// annotations has none for acts, which is what the protocol assumes.
var annotations = map[access]*mcp.ToolAnnotations{adds: {DestructiveHint: new(false)}, reads: {ReadOnlyHint: true}}

// tool is what a client, or a batch, can call by name.
type tool struct {
	access access
	// prepare checks the arguments, and does nothing else.
	prepare func(arguments json.RawMessage) (call, error)
}

// call is a tool with its arguments. It keeps its reply to a budget, unless they name another.
type call func(ctx context.Context, budget int) reply

// reply is the result of a call.
type reply struct {
	text   json.RawMessage
	images []mcp.Content
	err    error
}

// pictures is embedded in a result whose images go to the client as image content.
type pictures struct{ images []mcp.Content }

func picture(mimeType string, data []byte) pictures {
	return pictures{[]mcp.Content{&mcp.ImageContent{MIMEType: mimeType, Data: data}}}
}

func (p pictures) content() []mcp.Content { return p.images }

// add offers a tool whose result is a JSON object. A failure is a result too, so
// that the model can read its code.
func add[In, Out any](s *server, name string, changes access, about string, run func(context.Context, In) (Out, error)) {
	schema := schemaOf[In]()
	t := &tool{access: changes}
	t.prepare = func(arguments json.RawMessage) (call, error) {
		var in In
		maxChars, err := schema.decode(arguments, &in)
		if err != nil {
			return nil, model.Errorf(model.Usage, "%s: %.300v", name, err)
		}
		return func(ctx context.Context, budget int) reply {
			if maxChars > 0 {
				budget = max(maxChars, leastBudget)
			}
			result, err := run(withBudget(ctx, budget), in)
			return replyOf(result, err, budget)
		}, nil
	}
	s.tools[name] = t
	offered := &mcp.Tool{Name: name, Description: about, InputSchema: schema.published(), Annotations: annotations[changes]}
	s.AddTool(offered, t.handle)
}

func (t *tool) handle(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var r reply
	if run, err := t.prepare(req.Params.Arguments); err != nil {
		r = replyOf(nil, err, usualBudget)
	} else {
		r = run(ctx, usualBudget)
	}
	content := append([]mcp.Content{&mcp.TextContent{Text: string(r.text)}}, r.images...)
	return &mcp.CallToolResult{Content: content, StructuredContent: r.text, IsError: r.err != nil}, nil
}

// replyOf encodes a result, or a failure with as much of the result as still holds.
func replyOf(result any, failure error, budget int) reply {
	if failure != nil && !outlastsFailure(result) {
		result = struct{}{}
	}
	text, err := encode(result)
	if err != nil {
		return replyOf(nil, err, budget)
	}
	if failure != nil {
		text = append(object{{"error", mustEncode(model.AsError(failure))}}, fieldsOf(text)...).encode()
	}
	r := reply{text: cut(text, budget), err: failure}
	if shown, ok := result.(interface{ content() []mcp.Content }); ok {
		r.images = shown.content()
	}
	return r
}

func outlastsFailure(result any) bool {
	switch result := result.(type) {
	case wire.AgentView:
		return result.Tabs != nil
	case batched:
		return result.Results != nil
	}
	return false
}
