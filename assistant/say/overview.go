package say

import "askcity/planner/plan"

func (s *speaker) summary(*plan.Summary) Answer { return Answer{} } // STUB

func (s *speaker) health(*plan.Health) Answer { return Answer{} } // STUB

func (s *speaker) catalogue(*plan.Catalogue) Answer { return Answer{} } // STUB
