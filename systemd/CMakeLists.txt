install(TARGETS nbmilter)
