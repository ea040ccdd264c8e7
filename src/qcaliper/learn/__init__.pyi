from .pair_features import PairFeatures as PairFeatures
from .w1_surrogate import W1Estimates as W1Estimates
from .w1_surrogate import W1Surrogate as W1Surrogate
from .w1_training import train_w1_surrogate as train_w1_surrogate
from .zoo import published_regressors as published_regressors
