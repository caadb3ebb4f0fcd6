package say

import "askcity/planner/plan"

func (s *speaker) forecast(*plan.Forecast) Answer { return Answer{} } // STUB
