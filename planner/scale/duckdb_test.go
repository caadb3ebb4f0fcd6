package scale_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"askcity/internal/fixture"
)

// A duckDB is a running testdata/duck.py.
type duckDB struct {
	in  *json.Encoder
	out *json.Decoder
}

type duckReply struct {
	Seconds, CPU float64
	Rows         [][]any
}

func (d duckDB) run(tb testing.TB, sql string) (reply duckReply) {
	tb.Helper()
	must(0, d.in.Encode(sql))
	if err := d.out.Decode(&reply); err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
	return reply
}

// loadRoads keeps the columns that askcity does. As there, a speed of zero with no vehicles is no speed.
const loadRoads = `
CREATE TABLE pollution AS
	SELECT filename[-10:-5]::INTEGER AS road, timestamp AS t, ozone, particullate_matter AS pm, carbon_monoxide AS co, sulfure_dioxide AS so2, nitrogen_dioxide AS no2
	FROM read_csv('%[1]s/pollution/*.csv', filename = true, auto_detect = false, header = true, columns = {ozone: INTEGER, particullate_matter: INTEGER,
		carbon_monoxide: INTEGER, sulfure_dioxide: INTEGER, nitrogen_dioxide: INTEGER, longitude: DOUBLE, latitude: DOUBLE, timestamp: TIMESTAMP});
CREATE TABLE traffic AS
	SELECT road, t, CASE WHEN speed > 0 OR cars > 0 THEN speed END AS speed, took, cars
	FROM read_csv('%[1]s/traffic/*.csv', auto_detect = false, header = true, columns = {status: TEXT, took: INTEGER, speed: INTEGER, ext: INTEGER,
		median: INTEGER, t: TIMESTAMP, cars: INTEGER, id: INTEGER, road: INTEGER})`

// holdReadings repeats each reading for as long as it is in force, so that a plain average is one weighted
// by time. One holds until the next, for 15 minutes at most, and of two for one time the later wins.
// Pollution has no gaps. Traffic, which is not always read on time, gets a row for each minute.
const holdReadings = `
INSERT INTO pollution
	SELECT * EXCLUDE (later) REPLACE (t + to_minutes(later) AS t)
	FROM (FROM pollution QUALIFY t = max(t) OVER (PARTITION BY road)), range(5, 15, 5) held(later);
CREATE OR REPLACE TABLE traffic AS
	WITH once AS (SELECT road, t, arg_max(speed, rowid) AS speed FROM traffic WHERE speed IS NOT NULL AND t >= '2014-08-31' GROUP BY ALL),
		steps AS (SELECT *, least(15, datediff('minute', t, lead(t) OVER (PARTITION BY road ORDER BY t))) AS minutes FROM once)
	SELECT road, time_bucket(INTERVAL 5 MINUTE, t + to_minutes(unnest(range(minutes)))) AS t, speed FROM steps`

// aarhusInDuckDB returns a database in memory with the roads' tables.
func aarhusInDuckDB(tb testing.TB) duckDB {
	command := exec.Command(fixture.Python(tb), "testdata/duck.py")
	command.Stderr = os.Stderr
	in := must(command.StdinPipe())
	d := duckDB{json.NewEncoder(in), json.NewDecoder(must(command.StdoutPipe()))}
	must(0, command.Start())
	tb.Cleanup(func() {
		in.Close()
		_ = command.Wait() // a failure has been reported by run
	})
	d.run(tb, fmt.Sprintf(loadRoads, fixture.Aarhus(tb)))
	return d
}
