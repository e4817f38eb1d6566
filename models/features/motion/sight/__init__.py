"""From pictures to the places where something moved, whatever the light and the camera did."""
