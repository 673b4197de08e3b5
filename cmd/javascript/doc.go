// Package javascript tests `js` and `shell` on a real browser and a real terminal.
package javascript
