// Package source reads JavaScript as a console does, from its tokens alone.
package source

import (
	"errors"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	syntax "github.com/tdewolff/parse/v2/js"
)

// token is one that is no space and no comment.
type token struct {
	kind       syntax.TokenType
	start, end int
	// depth counts the brackets that are open after it.
	depth int
	// afterBreak says that it is the first of its line.
	afterBreak bool
}

// scan returns code's tokens. With unfinished, it ends inside a template or a comment.
func scan(code string) (tokens []token, unfinished bool) {
	input := parse.NewInputString(code)
	lexer := syntax.NewLexer(input)
	last := token{kind: syntax.SemicolonToken}
	for afterBreak := true; ; {
		start := input.Offset()
		kind, _ := lexer.Next()
		if (kind == syntax.DivToken || kind == syntax.DivEqToken) && !endsValue(last.kind) {
			kind, _ = lexer.RegExp()
		}
		next := token{kind: kind, start: start, end: input.Offset(), depth: last.depth, afterBreak: afterBreak}
		switch kind {
		case syntax.ErrorToken:
			rest := code[start:]
			inside := strings.HasPrefix(rest, "`") || strings.HasPrefix(rest, "/*")
			return tokens, inside && !errors.Is(lexer.Err(), io.EOF)
		case syntax.WhitespaceToken, syntax.CommentToken:
			continue
		case syntax.LineTerminatorToken, syntax.CommentLineTerminatorToken:
			afterBreak = true
			continue
		case syntax.OpenBraceToken, syntax.OpenParenToken, syntax.OpenBracketToken, syntax.TemplateStartToken:
			next.depth++
		case syntax.CloseBraceToken, syntax.CloseParenToken, syntax.CloseBracketToken, syntax.TemplateEndToken:
			next.depth--
		}
		if last.kind == syntax.DotToken || last.kind == syntax.OptChainToken {
			if syntax.IsIdentifierName(kind) {
				next.kind = syntax.IdentifierToken // A property may be named like a keyword.
			}
		}
		tokens = append(tokens, next)
		last = next
		afterBreak = false
	}
}

// endsValue reports whether an expression can end with such a token.
func endsValue(kind syntax.TokenType) bool {
	switch kind {
	case syntax.CloseParenToken, syntax.CloseBracketToken, syntax.CloseBraceToken, syntax.IncrToken, syntax.DecrToken,
		syntax.StringToken, syntax.RegExpToken, syntax.TemplateToken, syntax.TemplateEndToken, syntax.PrivateIdentifierToken,
		syntax.ThisToken, syntax.NullToken, syntax.TrueToken, syntax.FalseToken:
		return true
	}
	return syntax.IsIdentifier(kind) || syntax.IsNumeric(kind)
}

// Incomplete reports whether code needs another line: a bracket, a template or a comment
// is open, or it ends in an operator.
func Incomplete(code string) bool {
	tokens, unfinished := scan(code)
	if unfinished || len(tokens) == 0 {
		return unfinished
	}
	last := tokens[len(tokens)-1]
	return last.depth > 0 || last.depth == 0 && last.kind != syntax.SemicolonToken && !endsValue(last.kind)
}

// Redeclarable turns the top level's let, const and class into var. Otherwise code could
// not be run twice, and a declaration that threw would leave its name unusable for good.
func Redeclarable(code string) string {
	tokens, _ := scan(code)
	var out strings.Builder
	copied := 0
	replace := func(start, end int, text string) {
		out.WriteString(code[copied:start])
		out.WriteString(text)
		copied = end
	}
	inClass := false
	for i, t := range tokens {
		if t.depth != 0 {
			continue
		}
		if inClass && t.kind == syntax.CloseBraceToken {
			replace(t.end, t.end, ";")
			inClass = false
		}
		if i == len(tokens)-1 || i > 0 && !startsStatement(tokens[i-1], t) {
			continue
		}
		next := tokens[i+1]
		named := syntax.IsIdentifier(next.kind)
		pattern := next.kind == syntax.OpenBraceToken || next.kind == syntax.OpenBracketToken
		switch {
		case t.kind == syntax.ConstToken, t.kind == syntax.LetToken && (named || pattern):
			replace(t.start, t.end, "var")
			// Unlike var, let with no value sets the name to undefined.
			if named && (i+2 == len(tokens) || tokens[i+2].kind != syntax.EqToken) {
				replace(next.end, next.end, " = undefined")
			}
		case t.kind == syntax.ClassToken && named:
			replace(t.start, t.start, "var "+code[next.start:next.end]+" = ")
			inClass = true
		}
	}
	return out.String() + code[copied:]
}

func startsStatement(previous, t token) bool {
	ended := previous.kind == syntax.SemicolonToken || previous.kind == syntax.CloseBraceToken
	return ended || t.afterBreak && endsValue(previous.kind)
}
