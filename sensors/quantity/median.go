package quantity

// AboveMedian is the band by which places are compared where no condition is given.
var AboveMedian = Band{Name: "on the high side", Direction: Up, Above: new(50.0), OfHistory: true}
