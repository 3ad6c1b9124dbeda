"""What the pages of SVM Lab share."""
