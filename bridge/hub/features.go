package hub

// installFeatures gives each feature its routes and hooks.
func (h *Hub) installFeatures() {
	h.installStatus()
	h.installFeed()
	h.installLists()
	h.installHistory()
	h.installRules()
	h.installLayouts()
	h.installBackups()

	h.installCalls()

	h.installSessions()
}
