package tree

// Range is a run of rows being marked, from where it began to the cursor.
type Range struct {
	tree   *Tree
	anchor Key
	at     int
	before Marks
}

// StartRange begins a range at the cursor.
func (t *Tree) StartRange() *Range {
	r := &Range{tree: t, anchor: t.cursorRow.key, at: t.cursor, before: t.marks.clone()}
	r.Extend()
	return r
}

// Extend marks the rows up to the cursor. An open heading adds nothing, or a
// range that only enters a group would take all of it.
func (r *Range) Extend() {
	t := r.tree
	r.Cancel()
	if at := t.index(r.anchor); at >= 0 {
		r.at = at
	}
	for i := min(r.at, t.cursor); i <= max(r.at, t.cursor) && i < len(t.rows); i++ {
		if row := &t.rows[i]; row.Kind == TabRow || row.Folded {
			t.marks.set(row.Browser, t.shown[row.from:row.to], t.rowSpares(row), func(bool) bool { return true })
		}
	}
}

// Cancel puts the marks back as they were before the range.
func (r *Range) Cancel() {
	r.before.sync(r.tree.state)
	r.tree.marks = r.before.clone()
}
