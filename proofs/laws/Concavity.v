(** Concavity of an impurity, in terms of class counts.

    A vector has one entry for each of [k] classes. Counts are non-negative reals, which covers
    weights and empty cells. An impurity [phi] takes class probabilities. Its mass on counts [v] is
    the weighted impurity |v| phi (v / |v|). Every later law of concave impurities follows from the
    superadditivity proved here: merging two nodes never lowers the mass. *)

From Puretree Require Export Sums.

Definition vector := nat -> R.
Definition add (u v : vector) : vector := fun j => u j + v j.
Definition scale (c : R) (v : vector) : vector := fun j => c * v j.

(** The convex combination (1 - t) u + t v. *)
Definition mix (t : R) (u v : vector) : vector := add (scale (1 - t) u) (scale t v).

(** Entries from index [k] are 0, so that equal distributions are equal functions. *)
Definition distribution (k : nat) (p : vector) : Prop :=
  nonneg k p /\ sum k p = 1 /\ forall j, (k <= j)%nat -> p j = 0.

Definition normalize (k : nat) (v : vector) : vector :=
  fun j => if j <? k then v j / sum k v else 0.

Definition concave (k : nat) (phi : vector -> R) : Prop :=
  forall p q t, distribution k p -> distribution k q -> 0 < t < 1 ->
  (1 - t) * phi p + t * phi q <= phi (mix t p q).

Definition strictly_concave (k : nat) (phi : vector -> R) : Prop :=
  forall p q t, distribution k p -> distribution k q -> 0 < t < 1 ->
  (exists j, (j < k)%nat /\ p j <> q j) ->
  (1 - t) * phi p + t * phi q < phi (mix t p q).

(** An empty node has mass 0 for any [phi]. *)
Definition mass (k : nat) (phi : vector -> R) (v : vector) : R := sum k v * phi (normalize k v).

Lemma sum_add k u v : sum k (add u v) = sum k u + sum k v.
Proof. apply sum_plus. Qed.

Lemma nonneg_add k u v : nonneg k u -> nonneg k v -> nonneg k (add u v).
Proof. intros Hu Hv j Hj. apply Rplus_le_le_0_compat; auto. Qed.

Lemma nonneg_scale k c v : 0 <= c -> nonneg k v -> nonneg k (scale c v).
Proof. intros Hc Hv j Hj. apply Rmult_le_pos; auto. Qed.

Lemma normalize_at k v j : (j < k)%nat -> normalize k v j = v j / sum k v.
Proof. intros H. unfold normalize. now destruct (Nat.ltb_spec j k); [| lia]. Qed.

Lemma normalize_distribution k v : nonneg k v -> 0 < sum k v -> distribution k (normalize k v).
Proof.
  intros Hv Hn. repeat split.
  - intros j Hj. rewrite normalize_at by easy. apply div_nonneg; [auto | lra].
  - rewrite (sum_ext _ _ _ (normalize_at k v)), sum_div. field. lra.
  - intros j Hj. unfold normalize. now destruct (Nat.ltb_spec j k); [lia |].
Qed.

Lemma normalize_add k u v : 0 < sum k u -> 0 < sum k v ->
  normalize k (add u v) = mix (sum k v / (sum k u + sum k v)) (normalize k u) (normalize k v).
Proof.
  intros Hu Hv. extensionality j. unfold mix, normalize. rewrite sum_add. unfold add, scale.
  destruct (j <? k); field; lra.
Qed.

Lemma fraction_inside a b : 0 < a -> 0 < b -> 0 < b / (a + b) < 1.
Proof.
  intros Ha Hb. assert (b / (a + b) * (a + b) = b) by (field; lra). split; nra.
Qed.

Lemma equal_or_differ k (p q : vector) :
  (forall j, (j < k)%nat -> p j = q j) \/ exists j, (j < k)%nat /\ p j <> q j.
Proof.
  induction k as [| k [Hsame | (j & Hj & Hne)]]; [left; lia | | right; eauto].
  destruct (Req_dec (p k) (q k)); [left | right; eauto].
  intros j Hj. destruct (Nat.eq_dec j k) as [-> |]; [easy | apply Hsame; lia].
Qed.

Lemma strictly_concave_concave k phi : strictly_concave k phi -> concave k phi.
Proof.
  intros H p q t Hp Hq Ht. destruct (equal_or_differ k p q) as [Hsame |]; [| left; auto].
  replace q with p.
  - replace (mix t p p) with p; [lra |]. extensionality j. unfold mix, add, scale. lra.
  - extensionality j. destruct (le_lt_dec k j); [| auto].
    destruct Hp as (_ & _ & Hp), Hq as (_ & _ & Hq). now rewrite Hp, Hq.
Qed.

Section Mass.
  Variables (k : nat) (phi : vector -> R).
  Notation Phi := (mass k phi).

  Lemma mass_ext u v : (forall j, (j < k)%nat -> u j = v j) -> Phi u = Phi v.
  Proof.
    intros H. unfold mass, normalize. rewrite (sum_ext k u v H). do 2 f_equal.
    extensionality j. destruct (Nat.ltb_spec j k); [rewrite H |]; easy.
  Qed.

  Lemma mass_empty v : sum k v = 0 -> Phi v = 0.
  Proof. intros H. unfold mass. rewrite H. lra. Qed.

  Lemma mass_scale c v : Phi (scale c v) = c * Phi v.
  Proof.
    unfold mass, normalize, scale. rewrite sum_scale.
    destruct (Req_dec c 0) as [-> |]; [lra |].
    destruct (Req_dec (sum k v) 0) as [-> |]; [lra |].
    rewrite Rmult_assoc. do 3 f_equal. extensionality j. destruct (j <? k); now field.
  Qed.

  (** Merging increases the mass by the Jensen gap times the total size. *)
  Lemma merging_gap u v : 0 < sum k u -> 0 < sum k v ->
    let t := sum k v / (sum k u + sum k v) in
    Phi (add u v) - (Phi u + Phi v) = (sum k u + sum k v) *
      (phi (mix t (normalize k u) (normalize k v)) -
        ((1 - t) * phi (normalize k u) + t * phi (normalize k v))).
  Proof. intros Hu Hv t. unfold mass, t. rewrite normalize_add, sum_add by easy. field. lra. Qed.

  Theorem mass_superadditive u v :
    concave k phi -> nonneg k u -> nonneg k v -> Phi u + Phi v <= Phi (add u v).
  Proof.
    intros Hphi Hu Hv.
    destruct (sum_nonneg k u Hu) as [Pu | Zu]; [destruct (sum_nonneg k v Hv) as [Pv | Zv] |].
    - pose proof (merging_gap u v Pu Pv) as Hgap. simpl in Hgap.
      pose proof (Hphi _ _ _ (normalize_distribution k u Hu Pu) (normalize_distribution k v Hv Pv)
        (fraction_inside _ _ Pu Pv)). nra.
    - rewrite (mass_empty v), (mass_ext (add u v) u); [lra | | easy].
      intros j Hj. unfold add. rewrite (terms_of_zero_sum k v j); auto; lra.
    - rewrite (mass_empty u), (mass_ext (add u v) v); [lra | | easy].
      intros j Hj. unfold add. rewrite (terms_of_zero_sum k u j); auto; lra.
  Qed.

  (** Under strict concavity, the mass is additive only on proportional vectors. *)
  Lemma mass_additive_proportional u v :
    strictly_concave k phi -> nonneg k u -> nonneg k v -> Phi (add u v) <= Phi u + Phi v ->
    forall j, (j < k)%nat -> u j * sum k v = v j * sum k u.
  Proof.
    intros Hphi Hu Hv Hno_gain j Hj.
    destruct (sum_nonneg k u Hu) as [Pu | Zu]; [destruct (sum_nonneg k v Hv) as [Pv | Zv] |].
    - destruct (equal_or_differ k (normalize k u) (normalize k v)) as [Hsame | Hdiffer].
      + specialize (Hsame j Hj). rewrite !normalize_at in Hsame by easy.
        replace (u j) with (u j / sum k u * sum k u) by (field; lra). rewrite Hsame. field. lra.
      + pose proof (merging_gap u v Pu Pv) as Hgap. simpl in Hgap.
        pose proof (Hphi _ _ _ (normalize_distribution k u Hu Pu) (normalize_distribution k v Hv Pv)
          (fraction_inside _ _ Pu Pv) Hdiffer). nra.
    - rewrite <- Zv, (terms_of_zero_sum k v j); auto; lra.
    - rewrite <- Zu, (terms_of_zero_sum k u j); auto; lra.
  Qed.

  Lemma mass_concave u v t :
    concave k phi -> nonneg k u -> nonneg k v -> 0 <= t <= 1 ->
    (1 - t) * Phi u + t * Phi v <= Phi (mix t u v).
  Proof.
    intros Hphi Hu Hv Ht. rewrite <- !mass_scale.
    apply mass_superadditive; [easy | |]; apply nonneg_scale; auto; lra.
  Qed.
End Mass.
