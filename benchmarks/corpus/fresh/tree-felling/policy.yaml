format: 1
name: tree-felling
variables:
  diameter:
    type: real
    unit: cm
    min: 0
    description: Diameter of the tree's trunk
    examples: ["The trunk is 40 cm across", "It has a diameter of 25 centimetres"]
  conservation_area:
    type: bool
    assume: false
    description: The tree stands in a conservation area
    examples: ["We live in a conservation area", "The garden is inside the conservation zone"]
  is_dead:
    type: bool
    assume: false
    description: The tree is dead
    examples: ["The tree has died", "It is a dead elm"]
  applicant:
    type: enum
    description: Who is applying
    values:
      homeowner: The applicant is a homeowner
      business: The applicant is a business
      charity: The applicant is a charity
    examples: ["I own the house", "I am applying for my company", "We are a registered charity"]
  permit_required:
    type: bool
    role: outcome
    otherwise: false
    description: A permit is required to fell the tree
    examples: ["You need a felling permit", "You must get permission before cutting it down"]
  application_fee:
    type: int
    unit: EUR
    min: 0
    role: outcome
    description: The fee for a permit application
    examples: ["The application costs 45 euros", "There is a fee of €160"]
  replacement_trees:
    type: int
    unit: trees
    min: 0
    role: outcome
    otherwise: 0
    description: Number of replacement trees that must be planted
    examples: ["You must plant one replacement tree", "You have to replant 3 trees"]
rules:
  - id: large-trees
    if: diameter > 30
    then: permit_required
  - id: conservation
    if: conservation_area and diameter > 10
    then: permit_required
  - id: dead-trees
    if: is_dead
    then: not permit_required
    overrides: [large-trees, conservation]
  - id: homeowner-fee
    if: applicant == homeowner
    then: application_fee == 45
  - id: business-fee
    if: applicant == business
    then: application_fee == 160
  - id: charity-fee
    if: applicant == charity
    then: application_fee == 0
  - id: replant
    if: permit_required and diameter < 60
    then: replacement_trees == 1
  - id: replant-large
    if: permit_required and diameter >= 60
    then: replacement_trees == 3
