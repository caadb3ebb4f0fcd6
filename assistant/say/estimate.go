package say

import "askcity/planner/plan"

func (s *speaker) estimate(*plan.Estimate) Answer { return Answer{} } // STUB
