package store

import (
	"sync"
	"sync/atomic"
)

// A cache holds what has been read so far, for one value of state.blocks.
type cache struct {
	version int64
	blocks  blockCache

	mu      sync.RWMutex
	sensors map[string]*cachedSensor // by ID
}

// A cachedSensor is a sensor's row and index, which must not be changed.
type cachedSensor struct {
	number    int64
	index     *index
	bookmarks [2]atomic.Pointer[bookmark] // the newer first
}

// sensor returns what is held of a sensor, or nil.
func (c *cache) sensor(id string) *cachedSensor {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.sensors[id]
}

func (c *cache) keep(id string, sensor *cachedSensor) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sensors[id] = sensor
}

// blockCacheBytes bounds a blockCache. A block of five days' readings takes a kilobyte or two.
const blockCacheBytes = 16 << 20

// hotUses is after how many uses a block is worth keeping without its Huffman coding. It is then about
// twice as large, and twice as fast to decode. One question may use a block twice.
const hotUses = 3

// A blockCache keeps blocks' bytes, since finding one in SQLite costs as much as decoding it. When it
// is full it forgets old ones, but partly at random, so a scan of a little more than it holds still gains.
type blockCache struct {
	mu    sync.Mutex
	byID  map[int64]*cachedBlock
	bytes int
	clock int64 // counts uses
}

type cachedBlock struct {
	data         unpacker // whose checksum has been checked
	uses, usedAt int64
}

func (b *cachedBlock) size() int {
	const overhead = 128 // of itself, its entry in a map, and the allocator's rounding
	return cap(b.data.rest) + overhead
}

// get returns a block's bytes, which must not be changed.
func (c *blockCache) get(t *transaction, id int64) unpacker {
	b := c.use(id)
	switch b.uses {
	case 0:
		b = cachedBlock{data: *unseal(t.block(id)), uses: 1}
	case hotUses:
		b.data = withoutHuffman(b.data)
	default:
		return b.data
	}
	if t.err == nil {
		c.put(id, b)
	}
	return b.data
}

// use counts a use of a block, and returns the zero cachedBlock if it is not held.
func (c *blockCache) use(id int64) cachedBlock {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.byID[id]
	if c.clock++; b == nil {
		return cachedBlock{}
	}
	b.uses, b.usedAt = b.uses+1, c.clock
	return *b
}

func (c *blockCache) put(id int64, b cachedBlock) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil {
		c.byID = map[int64]*cachedBlock{}
	}
	if old := c.byID[id]; old != nil {
		c.bytes -= old.size()
	}
	b.usedAt = c.clock
	c.byID[id], c.bytes = &b, c.bytes+b.size()
	for c.bytes > blockCacheBytes {
		c.forgetOne()
	}
}

// forgetOne drops the least recently used of a few blocks, which a map's order picks at random.
func (c *blockCache) forgetOne() {
	const sample = 4
	var oldest int64
	seen := 0
	for id, b := range c.byID {
		if seen == 0 || b.usedAt < c.byID[oldest].usedAt {
			oldest = id
		}
		if seen++; seen == sample {
			break
		}
	}
	c.bytes -= c.byID[oldest].size()
	delete(c.byID, oldest)
}
