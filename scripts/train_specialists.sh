#!/usr/bin/env bash
# Trains the shipped specialists from the public datasets that the model cards name.
# Usage: scripts/train_specialists.sh DATA_FOLDER WORK_FOLDER [import | RECIPE [OPTION...]]
set -euo pipefail
data=$1 work=$2 step=${3:-all}
sets=$work/datasets
labels=$(dirname "$0")/../labels

bring() {  # exit 1 means that a few rows were left out, and are listed
    cuspid data import "$2" --name "$1" --out "$sets/$1" "${@:3}" || [ $? = 1 ]
}

import_all() {
    bring ufba425 "$data/ufba425" --view panoramic --notation fdi \
        --source "UFBA-425, Budagam et al., arXiv 2406.03747" --labelled-by "its authors" \
        --licence "Apache-2.0 (the authors' repository)"
    # This set's "Fractured" boxes show broken-down teeth and root remnants.
    bring opg_dhaka "$data/opg_dhaka" --view panoramic --exhaustive impacted_tooth \
        --map Fractured=residual_root \
        --source "Dental OPG X-ray dataset, Mendeley Data c4hhrkxytw" --labelled-by "its authors" \
        --licence "reported both as CC BY 4.0 and as CC BY-NC 4.0"
    bring dental_radiography "$data/dental_radiography" --view panoramic --turned \
        --exhaustive impacted_tooth --source "Kaggle imtkaggleteam/dental-radiography" \
        --labelled-by "its publishers" --licence "CC BY-SA 4.0 (second-hand)"
    bring dc1000 "$data/dc1000/images" --view panoramic \
        --source "DC1000 test set, Wang et al., Neurocomputing 540:126208" \
        --labelled-by "labels not used" --licence "none stated; citation asked"
    bring isbi2015 "$data/isbi2015" --pixel-mm 0.2 \
        --source "ISBI 2015 challenge, Wang et al." --labelled-by "the challenge's senior rater"
    bring oral_diseases "$data/oral_diseases" --view photo \
        --source "Kaggle salmansajid05/oral-diseases" --labelled-by "labels not used"
    bring angle_class "$data/angle_class" --view photo --licence "CC BY 4.0" \
        --source "Roboflow testaugmentation-tvoc9/fyp2-i8jk7" --labelled-by "labels not used"
    bring mod "$data/mod" --view photo --labelled-by "labels not used" \
        --source "MOD, Rashid et al. 2024, doi 10.1007/s11042-023-16776-x"
    bring oscc "$data/oscc" --view histology --licence "CC BY 4.0" --labelled-by "labels not used" \
        --source "Rahman et al. 2020, doi 10.1016/j.dib.2020.105114"
    bring dentition "$labels/panoramic-dentition.csv" --images "$data" --view panoramic --turned \
        --source "images of UFBA-425 (Budagam et al.), Mendeley Data c4hhrkxytw, Kaggle imtkaggleteam/dental-radiography and DC1000 (Wang et al.)" \
        --labelled-by "model-labelled, in labels/panoramic-dentition.csv" \
        --licence "in that order: Apache-2.0; CC BY 4.0 or CC BY-NC 4.0; CC BY-SA 4.0; none stated"
}

train() {
    case $1 in
        view) names="ufba425 opg_dhaka dental_radiography dc1000 isbi2015 oral_diseases angle_class mod oscc" ;;
        teeth) names="ufba425 opg_dhaka dental_radiography dc1000" ;;
        dentition) names="dentition" ;;
        tooth-findings) names="opg_dhaka dental_radiography" ;;
        landmarks) names="isbi2015" ;;
    esac
    folders=()
    for name in $names; do folders+=("$sets/$name"); done
    cuspid train "$1" "${folders[@]}" --out "$work/models" "${@:2}"
}

case $step in
    import) import_all ;;
    all) import_all; for recipe in view teeth dentition tooth-findings landmarks; do train $recipe; done ;;
    *) train "${@:3}" ;;
esac
