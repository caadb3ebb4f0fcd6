// Package parallel shares short jobs among the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with each index below n, and starts no more after an error. The caller's goroutine
// takes part, and each takes one job after another, so that no job waits for a thread to wake.
func Each(n int, work func(i int) error) error {
	var next atomic.Int64
	failures := make([]error, max(1, min(n, runtime.GOMAXPROCS(0))))
	take := func(worker int) {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if failures[worker] = work(i); failures[worker] != nil {
				next.Store(int64(n))
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < len(failures); worker++ {
		others.Go(func() { take(worker) })
	}
	take(0)
	others.Wait()
	return cmp.Or(failures...)
}
