package say

import "askcity/planner/plan"

func (s *speaker) query(*plan.Query) Answer { return Answer{} } // STUB

func (s *speaker) commonest(*plan.Commonest) Answer { return Answer{} } // STUB
