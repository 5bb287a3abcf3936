createdAt: "2026-12-25T00:00:00Z"
