//go:build unix

package cluster

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"askcity/assistant"
	"askcity/assistant/say"
	"askcity/sensors"
	"askcity/sensors/feed"
	"askcity/sensors/quantity"
)

// cpu returns the microseconds of processor time that some work takes, in the whole process.
func cpu(tb testing.TB, work func()) float64 {
	used := func() float64 {
		var usage syscall.Rusage
		check(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1000
	}
	before := used()
	work()
	return used() - before
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

var sizingQuantities = []string{"temperature", "humidity", "co2", "noise", "pm2.5"}

// district makes places with five sensors each, and names that compress no better than real ones.
func district(seed uint64, count int) *sensors.Catalogue {
	c, random := &sensors.Catalogue{Zone: time.UTC}, rand.New(rand.NewPCG(seed, 7))
	for len(c.Sensors) < count {
		place := sensors.Place{Name: fmt.Sprintf("Street %06x %d", random.IntN(1<<24), len(c.Places)),
			Position: &sensors.Position{Latitude: 55 + random.Float64(), Longitude: 13 + random.Float64()}}
		c.Places = append(c.Places, place)
		for _, name := range sizingQuantities {
			c.Sensors = append(c.Sensors, sensors.Sensor{ID: sensors.SensorID(place.Name, "", name, ""), Place: place.Name, Quantity: name,
				Unit: quantity.Lookup(name).Unit, Interval: 5 * time.Minute, StaleAfter: 15 * time.Minute})
		}
	}
	return c
}

// BenchmarkSizingCatalogue opens a city of a million sensors on forty nodes.
func BenchmarkSizingCatalogue(b *testing.B) {
	const nodes, each = 40, 25_000
	url := startNATS(b)
	startNode(b, url, roomsNode("a", "", "Lab", 20))
	closed, bytes := openCity(b, url, patient), 0
	closed.Close()
	for n := range nodes {
		name := fmt.Sprint("n", n)
		data, err := encode(newListing(name, Settings{Part: name}, district(uint64(n), each)))
		check(b, err)
		_, err = closed.bucket.Put(b.Context(), name, data)
		check(b, err)
		bytes += len(data)
	}
	for b.Loop() {
		var city *City
		before := heap()
		b.ReportMetric(cpu(b, func() {
			city = openCity(b, url, patient)
			expect(b, city, labNow, "", "20")
		})/(nodes*each), "open-cpu-µs/sensor")
		b.ReportMetric((heap()-before)/(nodes*each), "asker-heap-B/sensor")
		b.ReportMetric(cpu(b, func() { askInEnglish(b, city) })/(nodes*each), "names-cpu-µs/sensor")
		b.ReportMetric(cpu(b, func() { merge(inOrder(city.listings), nil) })/(nodes*each), "merge-cpu-µs/sensor")
		city.Close()
	}
	b.ReportMetric(float64(bytes)/(nodes*each), "catalogue-B/sensor")
}

// askInEnglish asks a first question, which indexes every name.
func askInEnglish(tb testing.TB, city *City) {
	if answer := askCampus(tb, newAssistant(city.Catalogue, city), "what is the temperature in the lab?"); answer.Status != say.Answered {
		tb.Fatal(answer.Text)
	}
}

// BenchmarkSizingNode streams six hours of readings to a node of 10,000 sensors, and then asks
// about a quantity at every place. Processor time is that of the publisher, the server, the node
// and the asker together.
func BenchmarkSizingNode(b *testing.B) {
	const count, rounds = 10_000, 72
	for b.Loop() {
		c, random := district(1, count), rand.New(rand.NewPCG(3, 4))
		url, s := startNATS(b), openSite(b, writeSettings(b, b.TempDir(), "[cluster]\ndistricts = ['North']"))
		options := onDisk("a", s)
		startNode(b, url, options)
		js, _ := publisher(b, url)
		spent := cpu(b, func() {
			for round := range rounds {
				for _, place := range c.Places {
					_, err := js.PublishAsync(DistrictSubject("North"), fmt.Appendf(nil,
						`{"place":%q,"time":%d,"temperature":%.1f,"humidity":%d,"co2":%d,"noise":%.1f,"pm2.5":%.1f}`, place.Name, noon.Add(time.Duration(round-rounds+1)*5*time.Minute).Unix(),
						18+6*random.Float64(), 40+random.IntN(20), 420+random.IntN(800), 30+40*random.Float64(), 30*random.Float64()))
					check(b, err)
				}
				<-js.PublishAsyncComplete()
				eventually(b, "the round is stored", func() bool { return storedBy(options.Intake.Intake) == count*(round+1) })
			}
		})
		b.ReportMetric(spent/(count*rounds), "ingest-cpu-µs/reading")
		stream, err := js.Stream(b.Context(), Stream)
		check(b, err)
		b.ReportMetric(float64(stream.CachedInfo().State.Bytes)/(count*rounds), "stream-B/reading")
		check(b, s.Compact(b.Context()))
		db, err := s.DB(true)
		check(b, err)
		var disk float64
		check(b, db.QueryRow(`SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&disk))
		b.ReportMetric(disk/(count*rounds), "disk-B/reading")
		city := openCity(b, url, patient)
		for name, program := range map[string]string{"now": "filter_sensor[co2] rank_highest", "span": "filter_sensor[co2] filter_time[past 6h] mean rank_highest"} {
			eventually(b, "every place answers", func() bool {
				regions := runAt(b, city, noon, program).Regions
				return regions != nil && len(regions.Yes)+len(regions.No) == len(c.Places)
			})
			const repeats = 20
			var bytes float64
			spent := cpu(b, func() {
				for range repeats {
					bytes = traffic(b, city, program)
				}
			})
			b.ReportMetric(spent/repeats/float64(len(c.Places)), name+"-cpu-µs/sensor")
			b.ReportMetric(bytes/float64(len(c.Places)), name+"-B/sensor")
		}
	}
}

func storedBy(intake *feed.Intake) (readings int) {
	for _, status := range intake.Statuses() {
		readings += status.Stored
	}
	return readings
}

// BenchmarkRemoteQuestion asks each campus question of one site and then of three nodes on the
// loopback address, and reports how much longer the nodes take.
func BenchmarkRemoteQuestion(b *testing.B) {
	questions := campusQuestions(b)
	whole, split, city, _ := campuses(b, 1, false)
	took := func(a *assistant.Assistant, question string) float64 {
		start := time.Now()
		askCampus(b, a, question)
		return time.Since(start).Seconds() * 1000
	}
	local, remote := make([][]float64, len(questions)), make([][]float64, len(questions))
	for b.Loop() {
		for i, question := range questions {
			local[i], remote[i] = append(local[i], took(whole, question)), append(remote[i], took(split, question))
		}
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	var alone, added, atBest []float64
	for i := range questions {
		alone, added = append(alone, median(local[i])), append(added, median(remote[i])-median(local[i]))
		atBest = append(atBest, slices.Min(remote[i])-slices.Min(local[i]))
	}
	spent := func(a *assistant.Assistant) float64 {
		return cpu(b, func() {
			for _, question := range slices.Repeat(questions, 5) {
				askCampus(b, a, question)
			}
		}) / 1000 / float64(5*len(questions))
	}
	stats, asked := city.conn.Stats(), float64(b.N*len(questions))
	b.ReportMetric(median(alone), "local-ms")
	b.ReportMetric(median(added), "added-ms")
	b.ReportMetric(median(atBest), "added-at-best-ms") // which a busy machine disturbs less
	b.ReportMetric(slices.Max(added), "most-added-ms")
	b.ReportMetric(spent(split)-spent(whole), "added-cpu-ms")
	b.ReportMetric(float64(stats.OutMsgs)/asked, "requests/question")
	b.ReportMetric(float64(stats.InBytes+stats.OutBytes)/asked, "B/question")
}
