// Assertions catch the library's own mistakes; a caller's mistake is a status. They are compiled only where
// SNW_ASSERTIONS is 1, as it is for tests and fuzzing, so a condition must have no effect of its own.
#ifndef SNW_CORE_ASSERT_H
#define SNW_CORE_ASSERT_H

#ifndef SNW_ASSERTIONS
#define SNW_ASSERTIONS 0
#endif

#if SNW_ASSERTIONS
// Prints the place and the condition, and aborts.
_Noreturn void snw_assertion_failed(const char *condition, const char *file, int line);
#define SNW_ASSERT(condition) ((condition) ? (void)0 : snw_assertion_failed(#condition, __FILE__, __LINE__))
#else
// The condition is still compiled, so that it cannot go stale.
#define SNW_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
