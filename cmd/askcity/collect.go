package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// collectSeldomAtFirst makes garbage collection rare while the heap is small: nearly all that loading a
// site allocates stays in use. After that, or once stop is called, it is as frequent as it was.
func collectSeldomAtFirst() (stop func()) {
	const smallHeap = 16 << 20
	usual := debug.SetGCPercent(300)
	stop = sync.OnceFunc(func() { debug.SetGCPercent(usual) })
	var check func(struct{})
	check = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(live); live[0].Value.Uint64() > smallHeap {
			stop()
		} else { // again after the next collection, which finds this object unused
			runtime.AddCleanup(new([64]byte), check, struct{}{})
		}
	}
	check(struct{}{})
	return stop
}
