package say

import "askcity/planner/plan"

func (s *speaker) pattern(*plan.Pattern) Answer { return Answer{} } // STUB
