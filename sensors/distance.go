package sensors

import "math"

// Kilometres returns the great-circle distance to another position.
func (p Position) Kilometres(to Position) float64 {
	const radius, radian = 6371.0088, math.Pi / 180
	north, east := math.Sin((to.Latitude-p.Latitude)*radian/2), math.Sin((to.Longitude-p.Longitude)*radian/2)
	return 2 * radius * math.Asin(min(1, math.Sqrt(north*north+math.Cos(p.Latitude*radian)*math.Cos(to.Latitude*radian)*east*east)))
}
