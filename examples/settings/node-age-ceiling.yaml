limits:
  maxNodeAge: 720h
