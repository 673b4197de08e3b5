package driving

import (
	"testing"
)

func TestAClickInAWrittenFrameIsSentOnce(t *testing.T) {
	p := open(t, `<iframe id=f></iframe><script>paid = 0; onload = () => { const d = f.contentDocument
		d.open(); d.write('<button onclick="parent.paid++">Pay</button>'); d.close() }</script>`)
	p.does(words("click", "button"))
	p.holds("paid", "1")
}

func TestAClickInARewrittenPageIsSentOnce(t *testing.T) {
	p := open(t, `<script>paid = 0; onload = () => setTimeout(() => { document.open(); document.write('<title>page</title><button onclick="paid++">Pay</button>'); document.close() })</script>`)
	p.does(words("click", "button"))
	p.holds("paid", "1")
}

func TestAKeyInAnOpenSelectIsSentOnce(t *testing.T) {
	p := open(t, `<select id=s><option>A<option>B<option>C<option>D<option>E</select>`)
	p.does(words("click", "select"))
	p.does(words("press", "ArrowDown", "--target", "select"))
	p.does(words("press", "Enter"))
	p.holds("s.selectedIndex", "1")
}

func TestFillDoesNotTypeIntoAnotherField(t *testing.T) {
	p := open(t, `<input id=user><p><label for=pw>Password</label><input id=pw type=password style="display:none">`)
	p.does(words("fill", "#user", "ada"))
	p.fails("is hidden", "fill", "#pw", "hunter2", "--timeout", "100ms")
	p.holds("user.value.length", "3")
}

func TestAClickOnARowIsNotOneOnItsButton(t *testing.T) {
	p := open(t, `<div id=row onclick="opened = true" style="cursor:pointer;display:flex;justify-content:space-between"><span>Invoice 7</span>
		<button onclick="event.stopPropagation(); deleted = true">Delete</button><span>Paid 1 May</span></div><script>deleted = false</script>`)
	p.does(words("click", "#row"))
	p.holds("opened && !deleted", "true")
}

func TestACustomSelectShowsItsValue(t *testing.T) {
	p := open(t, `<label for=c>Country</label><button id=c role=combobox aria-expanded=false><span>Peru</span></button>
		<a href=/x aria-label="View product"><h3>Kettle</h3><p>$30, sold out</p></a>`)
	p.does(words("snapshot"), "Peru", "sold out")
}

func TestSortingIsAChange(t *testing.T) {
	p := open(t, `<button onclick="l.append(l.firstChild)">Sort</button><ul id=l><li>Pear</li><li>Apple</li></ul>`)
	p.does(words("click", "button"), "~ Apple\n~ Pear")
}

func TestAKeyInAnOpenDatePickerIsSentOnce(t *testing.T) {
	p := open(t, `<input id=d type=date value=2027-01-05 onclick="this.showPicker()">`)
	p.does(words("click", "#d"))
	p.does(words("press", "ArrowRight", "--target", "#d"))
	p.holds("d.value <= '2027-01-06'", "true")
}
